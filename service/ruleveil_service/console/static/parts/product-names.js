// The catalogue's names, beside the item codes that they stand for.

import { get } from "../kit/api.js";
import { described } from "../kit/controls.js";
import { fill } from "../kit/dom.js";
import { showError } from "../kit/feedback.js";

const CODES_IN_A_REQUEST = 50;

/**
 * By the signal of a screen, so that the next screen sees a new catalogue.
 * @type {WeakMap<AbortSignal, Promise<string | undefined>>}
 */
const catalogues = new WeakMap();

/** @param {AbortSignal} signal */
async function newestCatalogue(signal) {
  const { data } = await get("/v1/catalogues", {}, { signal });
  return data.find(({ status }) => status === "ready")?.id;
}

/**
 * Adds the names to the items in an element, once they have arrived. Nothing waits for that.
 * @param {HTMLElement} element
 * @param {AbortSignal} screenSignal
 */
export function showNames(element, screenSignal) {
  addNames([...element.querySelectorAll("[data-item]")], screenSignal).catch(showError);
}

/**
 * @param {Element[]} items
 * @param {AbortSignal} signal
 */
async function addNames(items, signal) {
  if (!catalogues.has(signal)) catalogues.set(signal, newestCatalogue(signal));
  const catalogue = await catalogues.get(signal);
  if (!catalogue) return;
  const byCode = Map.groupBy(items, (item) => item.getAttribute("data-item"));
  const codes = [...byCode.keys()];
  while (codes.length) {
    const query = { item: codes.splice(0, CODES_IN_A_REQUEST), limit: CODES_IN_A_REQUEST };
    const { data } = await get(`/v1/catalogues/${catalogue}/products`, query, { signal });
    for (const { item, name } of data)
      if (name && name !== item) byCode.get(item)?.forEach((shown) => fill(shown, described(item, name)));
  }
}
