// The settings that say which orders a recipient gets, and what their data note tells them.

import { check } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { latestOnly } from "../kit/feedback.js";
import { productColumns, selectorPicker } from "../parts/selector-picker.js";
import { hasThresholds } from "./spec.js";
import { SETTINGS_IN_WORDS } from "./words.js";

/** @import { Editor, Setting, UpdateSpec } from "../types.js" */

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @param {AbortSignal} signal
 * @returns {Setting}
 */
export function ordersSent(editor, update, signal) {
  const controls = h("div");
  latestOnly({ signal, trouble: controls }, async () => {
    const source = { dataset: editor.dataset, signal };
    const columns = await productColumns(source);
    const picker = selectorPicker(
      { ...source, columns },
      "Only the orders with",
      editor.spec.orders_with,
      (orders_with) => update({ orders_with }),
    );
    const isPossible = !hasThresholds(editor.spec) || editor.spec.orders_with;
    fill(controls, isPossible ? picker : h("p", "This works only for secrets that have no thresholds."));
  })();
  return {
    id: "orders",
    name: "Orders sent",
    hint: "Send only the whole orders that hold one of these products, such as the recipient's own. They are chosen after hiding, so the file must have all the orders.",
    controls,
    value: (spec) => SETTINGS_IN_WORDS["Orders sent"](spec, editor.hiders),
  };
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 * @returns {Setting}
 */
export const disclosure = (editor, update) => ({
  id: "note",
  name: "Secrets in the data note",
  hint: "The data note goes to the recipient. If it names the products whose lines were moved, they know which figures not to trust, and also which products you care about.",
  controls: check(
    "Name the products whose lines were moved",
    editor.spec.disclose_secrets,
    (disclose_secrets) => update({ disclose_secrets }),
  ),
  value: (spec) => SETTINGS_IN_WORDS["Secrets in the data note"](spec, editor.hiders),
});
