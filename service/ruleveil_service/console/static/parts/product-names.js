// The catalogue's names, beside the item codes that they stand for.

import { get } from "../kit/api.js";
import { described } from "../kit/controls.js";
import { fill } from "../kit/dom.js";
import { showError } from "../kit/feedback.js";

/** @import { Schemas } from "../types.js" */

const CODES_IN_A_REQUEST = 50;

/**
 * By the signal of a screen, so that the next screen sees a new catalogue.
 * @type {WeakMap<AbortSignal, Promise<Schemas["Catalogue"] | undefined>>}
 */
const catalogues = new WeakMap();

/** @param {AbortSignal} screenSignal */
export function catalogueInUse(screenSignal) {
  const asked =
    catalogues.get(screenSignal) ??
    get("/v1/catalogues", {}, { signal: screenSignal }).then(
      ({ data }) => data.find(({ status }) => status === "ready"),
      (error) => {
        catalogues.delete(screenSignal); // So that trying again asks again.
        throw error;
      },
    );
  catalogues.set(screenSignal, asked);
  return asked;
}

/**
 * @param {string[]} codes
 * @param {AbortSignal} screenSignal
 */
export async function namesOf(codes, screenSignal) {
  const catalogue = codes.length ? await catalogueInUse(screenSignal) : null;
  /** @type {Map<string, string>} */
  const names = new Map();
  for (let start = 0; catalogue && start < codes.length; start += CODES_IN_A_REQUEST) {
    const query = { item: codes.slice(start, start + CODES_IN_A_REQUEST), limit: CODES_IN_A_REQUEST };
    const { data } = await get(`/v1/catalogues/${catalogue.id}/products`, query, { signal: screenSignal });
    for (const { item, name } of data) if (name && name !== item) names.set(item, name);
  }
  return names;
}

/**
 * Adds the names to the items in an element, once they have arrived. Nothing waits for that.
 * @template {HTMLElement} Shown
 * @param {Shown} element
 * @param {AbortSignal} screenSignal
 */
export function showNames(element, screenSignal) {
  const byCode = Map.groupBy(
    element.querySelectorAll("[data-item]"),
    (item) => item.getAttribute("data-item") ?? "",
  );
  namesOf([...byCode.keys()], screenSignal).then((names) => {
    for (const [code, name] of names)
      byCode.get(code)?.forEach((shown) => fill(shown, described(code, name)));
  }, showError);
  return element;
}
