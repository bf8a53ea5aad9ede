// An upload goes on when its screen is left. It then shows above whatever screen is open, as does its outcome.

import { button } from "../kit/controls.js";
import { fill, find, h } from "../kit/dom.js";

/** @import { Child, Tone } from "../types.js" */

const tray = find(document, "#uploads");

export const clearTray = () => fill(tray);

/**
 * Until `work` ends, keeps `progress` in view when the user leaves the screen, and guards against closing the tab.
 * @template Result
 * @param {AbortSignal} screenSignal
 * @param {Child} progress
 * @param {() => Promise<Result>} work
 */
export async function keptInView(screenSignal, progress, work) {
  const entry = h("div.row.apart");
  const ended = new AbortController();
  const untilEnded = { signal: ended.signal };
  screenSignal.addEventListener("abort", () => tray.append(fill(entry, progress)), untilEnded);
  addEventListener("beforeunload", (event) => event.preventDefault(), untilEnded);
  try {
    return await work();
  } finally {
    ended.abort();
    entry.remove();
  }
}

/**
 * It stays until it is dismissed, or its link is followed.
 * @param {Tone} tone
 * @param {Child[]} outcome
 */
export function reportInTray(tone, ...outcome) {
  const entry = h(`div.row.apart.${tone}`);
  const dismiss = () => entry.remove();
  fill(entry, h("span", outcome), button("Dismiss", dismiss, ".quiet"));
  entry.querySelector("a")?.addEventListener("click", () => setTimeout(dismiss));
  tray.append(entry);
}
