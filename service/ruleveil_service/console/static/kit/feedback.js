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
  return shown;
}

/**
 * Work is aborted when the user has moved on, which is no error.
 * @param {Error & { code?: unknown }} error
 */
export function showError(error) {
  if (error.name === "AbortError") return;
  if (error.code === "unauthorized") return void dispatchEvent(new Event("unauthorized"));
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
 * If it fails, `trouble` says so and offers to try again. `stale` holds what is out of date until it succeeds.
 * @template {unknown[]} Values
 * @param {{ signal: AbortSignal, trouble: HTMLElement, stale?: HTMLElement }} where
 * @param {(signal: AbortSignal, ...values: Values) => Promise<unknown>} work
 * @returns {(...values: Values) => Promise<void>}
 */
export function latestOnly({ signal: screenSignal, trouble, stale }, work) {
  /** @type {AbortController | undefined} */
  let running;
  return async function start(...values) {
    running?.abort();
    running = new AbortController();
    const signal = AbortSignal.any([screenSignal, running.signal]);
    fill(trouble);
    stale?.classList.add("stale");
    try {
      await work(signal, ...values);
      if (!signal.aborted) stale?.classList.remove("stale");
    } catch (error) {
      if (signal.aborted) return;
      if (!error.code || error.code === "unauthorized") showError(error);
      fill(
        trouble,
        failure(error, () => start(...values)),
      );
    }
  };
}

/**
 * @param {Error} error
 * @param {() => unknown} retry
 */
export const failure = (error, retry) =>
  h(
    "div.failure.row.bad",
    { role: "alert" },
    h("span", error.message),
    h("button", { type: "button", onclick: handling(retry) }, "Try again"),
  );

/**
 * Whether all that was typed in `area` has been taken up. If not, it shows the user what has not, and why.
 * A control says so by being invalid, or by having its reason in `data-pending`.
 * @param {HTMLElement} area
 */
export function allApplied(area) {
  /** @type {HTMLElement | null} */
  const open = area.querySelector("input:invalid, [data-pending]");
  if (!open) return true;
  for (const fold of area.querySelectorAll("details")) fold.open ||= fold.contains(open);
  toast("warn", open.dataset.pending ?? /** @type {HTMLInputElement} */ (open).validationMessage);
  open.focus();
  return false;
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
 * A modal form. Resolves to whether the user went ahead. If `work` fails, the form stays and says why.
 * @param {{ title: string, body: Child, confirm: string, danger?: boolean, work?: () => Promise<unknown> }} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, body, confirm, danger = false, work }) {
  const [dialog, problem] = [h("dialog", { "aria-label": title }), h("p.error", { role: "alert" })];
  const onsubmit = handling(async () => {
    try {
      await work?.();
      dialog.close("yes");
    } catch (error) {
      if (!error.code) throw error;
      fill(problem, error.message);
    }
  });
  const buttons = [
    h("button", { type: "button", autofocus: danger, onclick: () => dialog.close() }, "Cancel"),
    h(danger ? "button.primary.bad" : "button.primary", confirm),
  ];
  document.body.append(
    fill(dialog, h("form.stack", { onsubmit }, h("h2", title), body, problem, h("div.row.end", buttons))),
  );
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
