// The settings of a release or a policy, each folded to its value.

import { asChoices, check, checks, chip, field, numberInput, requiredNumberInput } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { number, percent, plural, selectorInWords, toPercentage, toShare } from "../kit/format.js";
import { union } from "../kit/json.js";
import { bounds } from "../kit/schema.js";
import { itemSearch } from "../parts/item-picker.js";
import { showNames } from "../parts/product-names.js";
import { hiderFields } from "./hider-fields.js";
import { secrecyOf } from "./secrecy.js";
import { disclosure, ordersSent } from "./sending-settings.js";
import { hasThresholds } from "./spec.js";
import { viewFields } from "./views.js";
import { describeItems, SETTINGS_IN_WORDS } from "./words.js";

/** @import { Attributes, Editor, Setting, Spec, UpdateSpec } from "../types.js" */

/**
 * @param {Editor} editor
 * @param {object} options
 * @param {AbortSignal} options.signal
 * @param {() => unknown} options.onChange
 * @param {string} [options.open] The id of a setting.
 */
export function settingsCard(editor, { signal, onChange, open }) {
  /** @type {UpdateSpec} */
  const update = (changes) => {
    editor.update(changes);
    values.forEach((shown, index) => fill(shown, settings[index].value(editor.spec)));
    onChange();
  };
  const settings = [
    ordersSent(editor, update, signal),
    views(editor, update),
    standIns(editor, update),
    limits(editor, update, signal),
    totals(editor, update),
    rowsSent(editor),
    hasThresholds(editor.spec) ? margin(editor, update) : [],
    method(editor, update),
    disclosure(editor, update),
  ].flat();
  const values = settings.map(({ value }) => h("span.muted", value(editor.spec)));
  /** @type {(setting: Setting, index: number) => HTMLElement} */
  const entry = ({ id, name, hint, controls }, index) =>
    h(
      "details.setting",
      { open: id === open },
      h("summary", name, values[index]),
      h("div.stack", h("small", hint), controls),
    );
  return h("section.card", h("h2", "Settings"), h("div", settings.map(entry)));
}

/** @type {(name: string, editor: Editor) => Setting["value"]} */
const inWords = (name, editor) => (spec) => SETTINGS_IN_WORDS[name](spec, editor.hiders);

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @returns {Setting | []}
 */
function views(editor, update) {
  const summary = editor.dataset?.summary;
  const { views: declared, accept_exposure } = editor.spec;
  const hasColumns = !summary || summary.other_columns.length > 0 || summary.reading.transaction.length > 1;
  if (!hasColumns && !declared.length && !accept_exposure.length) return [];
  const fields = h("div.stack", { tabindex: -1 }, viewFields(editor, change));
  /** @param {Partial<Spec>} changes */
  function change(changes) {
    update(changes);
    fill(fields, viewFields(editor, change)).focus();
  }
  return {
    id: "views",
    name: "Other views to hide in",
    hint: "A secret hidden by order may show again by customer, or in one store alone. Secrets are hidden in every view that one released column allows, and you are stopped only if that cannot be done. A view that you add here is held to the safety margin too.",
    controls: fields,
    value: inWords("Other views", editor),
  };
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @returns {Setting | []}
 */
function totals(editor, update) {
  const given = editor.spec.totals_by;
  if (!given) return [];
  const boxes = checks(asChoices(given), given, (totals_by) => update({ totals_by }));
  return {
    id: "totals",
    name: "Exact totals by",
    hint: "Moves keep every product's totals within each value of these columns. More columns leave less room to move lines.",
    controls: boxes,
    value: inWords("Exact totals by", editor),
  };
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @returns {Setting | []}
 */
function standIns(editor, update) {
  if (secrecyOf(editor.spec, editor.hiders) !== "unlinked") return [];
  const box = check(
    "Cut the stand-ins of secret rules (recommended)",
    editor.spec.stand_ins === "cut",
    (on) => update({ stand_ins: on ? "cut" : "keep" }),
    "If you keep them, far fewer lines move, but the recipient can find the rules.",
  );
  return {
    id: "cuts",
    name: "Stand-ins",
    hint: "A stand-in is a product that goes with both sides of a secret rule, and so points at it. To leave none, all the lines of the rule's cheapest item are moved, and its other rules are lost.",
    controls: box,
    value: inWords("Stand-ins", editor),
  };
}

/**
 * @param {Editor} editor
 * @returns {Setting | []}
 */
function rowsSent(editor) {
  if (!Object.keys(editor.spec.rows).length) return [];
  const hint = "Only these rows are sent. Use the API to choose others.";
  return { id: "rows", name: "Rows sent", hint, controls: null, value: inWords("Rows sent", editor) };
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @returns {Setting}
 */
function margin(editor, update) {
  const caution = h(
    "p.notice.warn",
    { role: "status", hidden: editor.spec.margin > 0 },
    "With no margin, a recipient who lowers the thresholds a little may mine the rules again. Whom you hide from stays as you chose it.",
  );
  /** @param {number} value */
  const set = (value) => {
    const margin = toShare(value);
    const [secrecy, implied] = [editor.spec, { ...editor.spec, margin }].map((spec) =>
      secrecyOf(spec, editor.hiders),
    );
    // Unless the secrecy is spelt out, the service takes a margin of 0 to mean `thresholds`.
    update({ margin, ...(secrecy !== implied && { secrecy }) });
    caution.hidden = value > 0;
  };
  const limits = bounds("SanitizeJob", "margin", toPercentage);
  return {
    id: "margin",
    name: "Safety margin",
    hint: "Rules cannot be mined even if the recipient lowers both thresholds by this much. A wider margin takes more edits.",
    controls: [
      field("Margin, in %", requiredNumberInput(toPercentage(editor.spec.margin), limits, set)),
      caution,
    ],
    value: inWords("Safety margin", editor),
  };
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @param {AbortSignal} signal
 * @returns {Setting}
 */
function limits(editor, update, signal) {
  const { max_edits, max_item_loss } = editor.spec;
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
  const chips = h("span.rule");
  /** @param {Partial<Spec>} changes */
  const change = (changes) => {
    update(changes);
    drawChips();
  };
  /** @param {Spec["protect"][number]} entry */
  const protectedItems = (entry) =>
    chip(
      typeof entry === "string" ? entry : selectorInWords(entry),
      async () => (await editor.remove("protect", entry)) && change({}),
      describeItems(entry),
    );
  const drawChips = () => showNames(fill(chips, editor.spec.protect.map(protectedItems)), signal);
  const search = itemSearch({ dataset: editor.dataset, signal }, "Items never to edit", (item) =>
    change({ protect: union(editor.spec.protect, [item]) }),
  );
  return {
    id: "limits",
    name: "Limits on editing",
    hint: "If the secrets cannot be hidden within these limits, no file is released. A move counts as two edits.",
    controls: [
      h("div.row", search, drawChips()),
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
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @returns {Setting}
 */
const method = (editor, update) => ({
  id: "method",
  name: "Method",
  hint: "The recommended method can hide from an analyst, and searches for the least damage. The others hide from the thresholds only.",
  controls: hiderFields(editor, update),
  value: inWords("Method", editor),
});
