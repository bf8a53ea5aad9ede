// Whom to hide from, the columns and the settings, which depend on each other.

import { fill, find, h } from "../kit/dom.js";
import { ColumnTable } from "./column-table.js";
import { secrecyFields } from "./secrecy.js";
import { settingsCard } from "./settings.js";

/** @import { Editor, UpdateSpec } from "../types.js" */

/**
 * @param {Editor} editor
 * @param {{ signal: AbortSignal, onChange: () => unknown, open?: string }} options
 */
export function specForm(editor, options) {
  const [secrecy, settings] = [h("section.card"), h("div")];
  /** @type {UpdateSpec} */
  const chooseSecrecy = (changes) => {
    editor.update(changes);
    onChange();
    find(secrecy, ":checked").focus();
    if (changes.hider) drawSettings();
  };
  const drawSecrecy = () => fill(secrecy, secrecyFields(editor, chooseSecrecy));
  const drawSettings = () => fill(settings, settingsCard(editor, { ...options, onChange }));
  /** @type {UpdateSpec} */
  const chooseColumns = (changes) => {
    editor.update(changes);
    onChange();
    if (changes.keep_columns) drawSettings(); // The views depend on them.
  };
  const columns = new ColumnTable(editor, chooseColumns, options.signal);
  function onChange() {
    drawSecrecy();
    options.onChange();
  }
  return { secrecy: drawSecrecy(), settings: drawSettings(), columns, drawSecrecy, drawSettings };
}
