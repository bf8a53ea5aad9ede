// Whom to hide from and the settings, which depend on each other.

import { fill, find, h } from "../kit/dom.js";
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
  function onChange() {
    drawSecrecy();
    options.onChange();
  }
  return { secrecy: drawSecrecy(), settings: drawSettings(), drawSecrecy, drawSettings };
}
