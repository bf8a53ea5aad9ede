// How the console tells the user what is going on, and asks before it goes on.

import { fill, find, h } from "./dom.js";

/** @import { Child, Tone } from "../types.js" */

const toastArea = find(document, "#toast");

export const clearToast = () => fill(toastArea);

/**
 * @param {Tone} tone
 * @param {string} message
 */
export function toast(tone, message) {
  const dismiss = h("button.quiet", { type: "button", onclick: clearToast }, "Dismiss");
  const shown = h(`div.${tone}`, h("span", message), dismiss);
  fill(toastArea, shown);
  if (tone === "good") setTimeout(() => shown.remove(), 5000);
}

/**
 * Work is aborted when the user has moved on, which is no error.
 * @param {Error & { code?: unknown }} error
 */
export function showError(error) {
  if (error.name === "AbortError") return;
  toast("bad", error.message);
  if (!error.code) reportError(error);
}

/**
 * An event handler that shows its errors, and ignores a second click while it works.
 * @param {(event: Event) => unknown} work
 * @returns {(event: Event & Partial<SubmitEvent>) => Promise<void>}
 */
export const handling = (work) => async (event) => {
  event.preventDefault();
  const control = event.submitter ?? /** @type {HTMLElement} */ (event.currentTarget);
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  clearToast();
  try {
    await work(event);
  } catch (error) {
    showError(error);
  } finally {
    control.ariaBusy = null;
  }
};

/**
 * For work that may be asked for again before it ends: each call aborts the one before.
 * @template {unknown[]} Values
 * @param {AbortSignal} screenSignal
 * @param {(signal: AbortSignal, ...values: Values) => Promise<void>} work
 * @returns {(...values: Values) => Promise<void>}
 */
export function latestOnly(screenSignal, work) {
  /** @type {AbortController | undefined} */
  let running;
  return (...values) => {
    running?.abort();
    running = new AbortController();
    return work(AbortSignal.any([screenSignal, running.signal]), ...values).catch(showError);
  };
}

/**
 * @param {Tone} tone
 * @param {string} title
 * @param {Child[]} body
 */
export const notice = (tone, title, ...body) =>
  h(`div.notice.${tone}`, { role: tone === "bad" && "alert" }, h("h2", title), body);

/**
 * @param {string} title
 * @param {string} hint
 * @param {Child} [action]
 */
export const empty = (title, hint, action) => h("div.empty", h("h2", title), h("p.muted", hint), action);

/** @param {string} text */
export const waiting = (text) => h("p.waiting.muted", { role: "status" }, text);

/**
 * A modal form. Resolves to whether the user went ahead.
 * @param {{ title: string, body: Child, confirm: string, danger?: boolean }} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, body, confirm, danger = false }) {
  const dialog = h("dialog", { "aria-label": title });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close("yes");
  };
  const buttons = [
    h("button", { type: "button", autofocus: danger, onclick: () => dialog.close() }, "Cancel"),
    h(danger ? "button.primary.bad" : "button.primary", confirm),
  ];
  document.body.append(
    fill(dialog, h("form.stack", { onsubmit }, h("h2", title), body, h("div.row.end", buttons))),
  );
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
