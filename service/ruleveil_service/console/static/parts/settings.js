// The settings that most users never open.

import { get } from "../kit/api.js";
import { asChoices, checks, field, numberInput, requiredNumberInput, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { listed, moment, number, percent, plural, toPercentage, toShare } from "../kit/format.js";
import { bounds, largestPage } from "../kit/schema.js";
import { hiderFields } from "./hider-fields.js";
import { itemPicker } from "./item-picker.js";
import { keeping, viewFields, viewName } from "./views.js";

/** @import { Attributes, Hider, Job, Setting, Spec, StepContext, UpdateSpec } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * @param {StepContext} context
 * @param {Hider[]} hiders
 * @param {() => unknown} onMargin
 */
export async function settingsCard(context, hiders, onMargin) {
  const { draft } = context;
  /** @type {UpdateSpec} */
  const update = (changes) => {
    draft.update(changes);
    values.forEach((shown, index) => fill(shown, settings[index].value(draft.spec)));
  };
  const settings = [
    await earlierRelease(draft, update),
    columnsAndViews(draft, update),
    margin(draft, update, onMargin),
    limits(context, update),
    method(draft, hiders, update),
  ].flat();
  const values = settings.map(({ value }) => h("span.muted", value(draft.spec)));
  /** @type {(setting: Setting, index: number) => HTMLElement} */
  const entry = ({ name, hint, controls, open }, index) =>
    h(
      "details.setting",
      { open },
      h("summary", name, values[index]),
      h("div.stack", h("small", hint), controls),
    );
  return h("section.card", h("h2", "Settings"), h("div", settings.map(entry)));
}

/**
 * @param {Draft} draft
 * @param {UpdateSpec} update
 * @returns {Promise<Setting | []>}
 */
async function earlierRelease({ spec, dataset }, update) {
  const releases = (await get("/v1/jobs", { kind: "sanitize", status: "succeeded", limit: 50 })).data;
  if (!releases.length && !spec.based_on && !spec.policy) return [];
  const files = (await get("/v1/datasets", { limit: largestPage("/v1/datasets") })).data;
  /** @param {Job} job */
  const name = (job) =>
    `${files.find((file) => file.id === job.dataset)?.name ?? job.id}, ${moment(job.finished_at ?? job.created_at)}`;
  const isChained = Boolean(spec.policy || dataset.parent);
  /** @type {Map<string | false | null, string>} */
  const choices = new Map();
  if (isChained) choices.set(null, "The last one sent").set(false, "None: start afresh");
  else choices.set(spec.based_on === false ? false : null, "None");
  if (spec.based_on) choices.set(spec.based_on, spec.based_on);
  for (const job of releases) choices.set(job.id, name(job));
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => update({ based_on: [...choices.keys()][target.selectedIndex] });
  return {
    name: "Earlier release",
    hint: "Has the recipient had some of these rows before? Then build on that release, or comparing the two files will undo the hiding.",
    controls: field("Build on", select([...choices], spec.based_on ?? null, { onchange })),
    value: ({ based_on }) => choices.get(based_on ?? null),
    // The service cannot tell that a new upload continues an older one, so the user is asked.
    open: !isChained && releases.some((job) => job.dataset !== dataset.id),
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
      hint: "A rule hidden by order may show again by customer, or in one store alone. If a column does that, you will be stopped and asked.",
      controls: views,
      value: (spec) => spec.views.map(viewName).join("; ") || "None",
    },
  ];
}

/**
 * @param {Draft} draft
 * @param {UpdateSpec} update
 * @param {() => unknown} onMargin
 * @returns {Setting}
 */
function margin(draft, update, onMargin) {
  /** @param {number} value */
  const set = (value) => {
    update({ margin: toShare(value) });
    onMargin();
  };
  return {
    name: "Safety margin",
    hint: "Rules stay hidden even if the recipient lowers both thresholds by this much. A wider margin takes more edits.",
    controls: field(
      "Margin, in %",
      requiredNumberInput(
        toPercentage(draft.spec.margin),
        bounds("SanitizeJob", "margin", toPercentage),
        set,
      ),
    ),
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
  return {
    name: "Limits on editing",
    hint: "If the rules cannot be hidden within these limits, no file is released.",
    controls: [
      itemPicker(context, "Items never to edit", protect, (items) => update({ protect: items })),
      h("div.fields", field("Most edits in all", edits), field("Most of any one item, in %", loss)),
    ],
    value: limitsInWords,
  };
}

/** @param {Spec} spec */
function limitsInWords({ protect, max_edits, max_item_loss }) {
  const given = [
    protect.length > 0 && `${plural(protect.length, "item")} protected`,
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
  hint: "The default searches for the least damage. The others are published methods.",
  controls: hiderFields(draft, hiders, update),
  value: (spec) => [spec.hider, spec.options.effort].filter(Boolean).join(", "),
});
