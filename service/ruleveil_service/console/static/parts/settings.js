// The settings that most users never open.

import { get } from "../kit/api.js";
import { asChoices, checks, chip, field, numberInput, requiredNumberInput, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import {
  listed,
  moment,
  number,
  percent,
  plural,
  selectorInWords,
  toPercentage,
  toShare,
} from "../kit/format.js";
import { bounds, largestPage } from "../kit/schema.js";
import { hiderFields } from "./hider-fields.js";
import { itemPicker } from "./item-picker.js";
import { secrecyOf } from "./secrecy.js";
import { keeping, viewFields, viewName } from "./views.js";

/** @import { Attributes, Hider, Job, Setting, Spec, StepContext, UpdateSpec } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * @param {StepContext} context
 * @param {Hider[]} hiders
 * @param {UpdateSpec} save
 */
export async function settingsCard(context, hiders, save) {
  const { draft } = context;
  /** @type {UpdateSpec} */
  const update = (changes) => {
    save(changes);
    values.forEach((shown, index) => fill(shown, settings[index].value(draft.spec)));
  };
  const settings = [
    await earlierRelease(draft, update),
    columnsAndViews(draft, update),
    totals(draft),
    draft.hasThresholds ? margin(draft, hiders, update) : [],
    limits(context, update),
    method(draft, hiders, update),
  ].flat();
  const values = settings.map(({ value }) => h("span.muted", value(draft.spec)));
  /** @type {(setting: Setting, index: number) => HTMLElement} */
  const entry = ({ name, hint, controls }, index) =>
    h("details.setting", h("summary", name, values[index]), h("div.stack", h("small", hint), controls));
  return h("section.card", h("h2", "Settings"), h("div", settings.map(entry)));
}

/**
 * @param {Draft} draft
 * @param {UpdateSpec} update
 * @returns {Promise<Setting | []>}
 */
async function earlierRelease({ spec }, update) {
  const { data } = await get("/v1/jobs", { kind: "sanitize", status: "succeeded", limit: 50 });
  const releases = data.filter((job) => !spec.recipient || job.recipient === spec.recipient);
  if (!releases.length && !spec.based_on && !spec.policy) return [];
  const files = (await get("/v1/datasets", { limit: largestPage("/v1/datasets") })).data;
  /** @param {Job} job */
  const name = (job) =>
    `${files.find((file) => file.id === job.dataset)?.name ?? job.id}, ${moment(job.finished_at ?? job.created_at)}`;
  /** @type {Map<string | false | null, string>} */
  const choices = new Map();
  choices.set(null, spec.recipient ? "All that they were sent" : "Found automatically");
  choices.set(false, "None: start afresh");
  if (spec.based_on) choices.set(spec.based_on, spec.based_on);
  for (const job of releases) choices.set(job.id, name(job));
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => update({ based_on: [...choices.keys()][target.selectedIndex] });
  return {
    name: "Earlier release",
    hint: spec.recipient
      ? "The file repeats the edits that this recipient has seen. A file that would undo one of their releases cannot be sent."
      : "The file builds on each release with the same policy, the same marks or some of the same transactions. Choose another if the recipient has that too. A file that would undo a release cannot be sent.",
    controls: field("Build on", select([...choices], spec.based_on ?? null, { onchange })),
    value: ({ based_on }) => choices.get(based_on ?? null),
  };
}

/**
 * @param {Draft} draft
 * @param {UpdateSpec} update
 * @returns {Setting[]}
 */
function columnsAndViews(draft, update) {
  const { other_columns, reading } = draft.dataset.summary;
  // A policy may keep columns that this file lacks, and the user must be able to untick them.
  const columns = [...new Set([...other_columns, ...draft.keptColumns])];
  if (!columns.length && reading.transaction.length < 2) return [];
  const views = h("div.stack", { tabindex: -1 }, viewFields(draft, change));
  /** @param {Partial<Spec>} changes */
  function change(changes) {
    const hadFocus = views.contains(document.activeElement);
    update(changes);
    fill(views, viewFields(draft, change));
    if (hadFocus) views.focus();
  }
  return [
    {
      name: "Extra columns to release",
      hint: "The transaction id and the items are always released. Any other column gives the recipient another way to look.",
      controls: checks(asChoices(columns), draft.keptColumns, (kept) => change(keeping(draft, kept))),
      value: () => listed(draft.keptColumns) || "None",
    },
    {
      name: "Other views to hide in",
      hint: "A secret hidden by order may show again by customer, or in one store alone. Secrets are hidden in every view that one released column allows, and you are stopped only if that cannot be done. A view that you add here is held to the safety margin too.",
      controls: views,
      value: (spec) => spec.views.map(viewName).join("; ") || "None",
    },
  ];
}

/**
 * Only a policy or an earlier job can have set this.
 * @param {Draft} draft
 * @returns {Setting | []}
 */
function totals({ spec: { totals_by } }) {
  if (!totals_by) return [];
  return {
    name: "Exact totals by",
    hint: "Moves keep every product's totals within each value of these columns. Use the API to change them.",
    controls: null,
    value: () => listed(totals_by) || "The whole file only",
  };
}

/**
 * @param {Draft} draft
 * @param {Hider[]} hiders
 * @param {UpdateSpec} update
 * @returns {Setting}
 */
function margin(draft, hiders, update) {
  const caution = h(
    "p.notice.warn",
    { role: "status", hidden: draft.spec.margin > 0 },
    "With no margin, a recipient who lowers the thresholds a little may mine the rules again. Whom you hide from stays as you chose it.",
  );
  /** @param {number} value */
  const set = (value) => {
    // Unless the secrecy is spelt out, the service takes a margin of 0 to mean `thresholds`.
    update({ secrecy: secrecyOf(draft.spec, hiders), margin: toShare(value) });
    caution.hidden = value > 0;
  };
  const limits = bounds("SanitizeJob", "margin", toPercentage);
  return {
    name: "Safety margin",
    hint: "Rules cannot be mined even if the recipient lowers both thresholds by this much. A wider margin takes more edits.",
    controls: [
      field("Margin, in %", requiredNumberInput(toPercentage(draft.spec.margin), limits, set)),
      caution,
    ],
    value: (spec) => percent(spec.margin),
  };
}

/**
 * @param {StepContext} context
 * @param {UpdateSpec} update
 * @returns {Setting}
 */
function limits(context, update) {
  const { protect, max_edits, max_item_loss } = context.draft.spec;
  /** @type {(name: "max_edits" | "max_item_loss", convert?: typeof toPercentage) => Attributes} */
  const optional = (name, convert) => ({ placeholder: "No limit", ...bounds("SanitizeJob", name, convert) });
  const edits = numberInput(max_edits, { ...optional("max_edits"), step: 1 }, (value) =>
    update({ max_edits: value }),
  );
  const loss = numberInput(
    max_item_loss && toPercentage(max_item_loss),
    optional("max_item_loss", toPercentage),
    (value) => update({ max_item_loss: value && toShare(value) }),
  );
  const names = protect.filter((entry) => typeof entry === "string");
  /** @type {(names: string[]) => void} */
  const setNames = (names) =>
    update({
      protect: [...context.draft.spec.protect.filter((entry) => typeof entry !== "string"), ...names],
    });
  const byColumn = protect
    .filter((entry) => typeof entry !== "string")
    .map((entry) => {
      const shown = chip(selectorInWords(entry), () => {
        update({ protect: context.draft.spec.protect.filter((other) => other !== entry) });
        shown.remove();
      });
      return shown;
    });
  return {
    name: "Limits on editing",
    hint: "If the secrets cannot be hidden within these limits, no file is released. A move counts as two edits.",
    controls: [
      itemPicker(context, "Items never to edit", names, setNames),
      h("span.rule", byColumn),
      h("div.fields", field("Most edits in all", edits), field("Most removed of any one item, in %", loss)),
    ],
    value: limitsInWords,
  };
}

/** @param {Spec} spec */
function limitsInWords({ protect, max_edits, max_item_loss }) {
  const names = protect.filter((entry) => typeof entry === "string").length;
  const given = [
    names > 0 && `${plural(names, "item")} protected`,
    protect.length > names && `${plural(protect.length - names, "pattern")} protected`,
    max_edits != null && `${number(max_edits)} edits`,
    max_item_loss != null && `${percent(max_item_loss)} of an item`,
  ];
  return given.filter(Boolean).join(", ") || "None";
}

/**
 * @param {Draft} draft
 * @param {Hider[]} hiders
 * @param {UpdateSpec} update
 * @returns {Setting}
 */
const method = (draft, hiders, update) => ({
  name: "Method",
  hint: "The recommended method can hide from an analyst, and searches for the least damage. The others hide from the thresholds only.",
  controls: hiderFields(draft, hiders, update),
  value: (spec) => [spec.hider, spec.options.effort].filter(Boolean).join(", "),
});
