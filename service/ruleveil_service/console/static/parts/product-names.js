// Products' names, from the catalogue or a file's descriptions, beside the item codes that they stand for.

import { get, nullIfGone } from "../kit/api.js";
import { described } from "../kit/controls.js";
import { fill } from "../kit/dom.js";
import { showError } from "../kit/feedback.js";
import { isReady } from "../reading/readings.js";

/** @import { Dataset, Schemas } from "../types.js" */

const CODES_IN_A_REQUEST = 50;

/**
 * By the signal of a screen, so that the next screen sees a new catalogue.
 * @type {WeakMap<AbortSignal, Promise<Schemas["Catalogue"] | undefined>>}
 */
const catalogues = new WeakMap();

/**
 * By the signal of a screen, the file whose descriptions it shows.
 * @type {WeakMap<AbortSignal, Promise<Dataset | undefined>>}
 */
const files = new WeakMap();

/**
 * A screen that does not call this takes the descriptions of the newest file.
 * @param {Dataset} dataset
 * @param {AbortSignal} screenSignal
 */
export const takeNamesFrom = (dataset, screenSignal) => files.set(screenSignal, Promise.resolve(dataset));

/** @param {AbortSignal} signal */
export const newestFile = async (signal) =>
  (await get("/v1/datasets", { current: true, limit: 10 }, { signal })).data.find(isReady);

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
  /** @type {Map<string, string>} */
  const names = new Map();
  if (!codes.length) return names;
  if (!files.has(screenSignal)) files.set(screenSignal, newestFile(screenSignal));
  const [catalogue, file] = await Promise.all([catalogueInUse(screenSignal), files.get(screenSignal)]);
  const sources = [
    catalogue && `/v1/catalogues/${catalogue.id}`,
    file && isReady(file) && `/v1/datasets/${file.id}`,
  ];
  for (const source of sources.filter(Boolean)) {
    const path = /** @type {`/v1/catalogues/${string}/products`} */ (`${source}/products`);
    const unnamed = codes.filter((code) => !names.has(code));
    for (let start = 0; start < unnamed.length; start += CODES_IN_A_REQUEST) {
      const query = { item: unnamed.slice(start, start + CODES_IN_A_REQUEST), limit: CODES_IN_A_REQUEST };
      // A reading is erased once its correction is ready.
      const found = await get(path, query, { signal: screenSignal }).catch(nullIfGone);
      for (const { item, name } of found?.data ?? []) if (name && name !== item) names.set(item, name);
    }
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
