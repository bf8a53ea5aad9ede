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
 * @type {WeakMap<AbortSignal, Dataset>}
 */
const files = new WeakMap();

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} screenSignal
 */
export const takeNamesFrom = (dataset, screenSignal) => files.set(screenSignal, dataset);

/**
 * The file that says what a policy's codes mean.
 * @param {string | undefined} policy
 * @param {AbortSignal} signal
 */
export async function lastFileUnder(policy, signal) {
  const [job] = (await get("/v1/jobs", { policy, limit: 1 }, { signal })).data;
  const dataset = job && (await get(`/v1/datasets/${job.dataset}`, {}, { signal }).catch(nullIfGone));
  return dataset && isReady(dataset) ? dataset : null;
}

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
 * @param {Dataset | null} [file]
 */
export async function namesOf(codes, screenSignal, file = files.get(screenSignal)) {
  /** @type {Map<string, string>} */
  const names = new Map();
  if (!codes.length) return names;
  const catalogue = await catalogueInUse(screenSignal);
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
 * @param {Dataset | null} [file] By default, the screen's.
 */
export function showNames(element, screenSignal, file) {
  const byCode = Map.groupBy(
    element.querySelectorAll("[data-item]"),
    (item) => item.getAttribute("data-item") ?? "",
  );
  namesOf([...byCode.keys()], screenSignal, file).then((names) => {
    for (const [code, name] of names)
      byCode.get(code)?.forEach((shown) => fill(shown, described(code, name)));
  }, showError);
  return element;
}
