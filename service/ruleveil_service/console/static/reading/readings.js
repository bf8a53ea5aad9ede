// A file and its readings. A correction is a new dataset, but the file keeps its address and its draft.

import { may } from "../kit/account.js";
import { get, getAll, nullIfGone, post, Problem, remove } from "../kit/api.js";
import { pick } from "../kit/json.js";

/** @import { Context, Dataset, Reading, Readings, ReadyDataset, Summary } from "../types.js" */

/** The options that decide what the items and transactions are, whatever rows a month's file begins with. */
const MEANING = /** @type {const} */ ([
  "layout",
  "transaction",
  "item",
  "item_separator",
  "item_field",
  "cells_per_item",
  "ignore_items",
  "bin_edges",
]);

/** @type {(dataset: Dataset) => dataset is ReadyDataset} */
export const isReady = (dataset) => dataset.status === "ready";

/** @param {{ first_reading: string }} dataset */
export const stepPath = (dataset, path = "") => `/files/${dataset.first_reading}${path}`;

/**
 * @param {string} id Of any of the file's readings, even if the first has been erased.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Readings>}
 */
export async function readingsOf(id, signal) {
  const all = await getAll("/v1/datasets", { first_reading: id }, { signal });
  const [newest] = all;
  if (!newest) throw new Problem({ code: "not_found", detail: "the file has been deleted" });
  if (newest.first_reading !== id) return readingsOf(newest.first_reading, signal);
  /** @param {Dataset} dataset */
  const detail = ({ id }) => get(`/v1/datasets/${id}`, {}, { signal }).catch(nullIfGone);
  const [last, ready] = [await detail(newest), all.find(isReady)];
  const current = ready && last && !isReady(last) ? await detail(ready) : last;
  // The service erases a reading by itself once its correction is ready.
  if (!current) return readingsOf(id, signal);
  return { current, attempt: current === last ? null : last };
}

/**
 * @param {Dataset} dataset
 * @param {(reading: Dataset) => boolean} isUnwanted
 */
async function eraseReadings({ first_reading }, isUnwanted) {
  const all = await getAll("/v1/datasets", { first_reading });
  for (const { id } of all.filter(isUnwanted)) await remove(`/v1/datasets/${id}`).catch(nullIfGone);
}

/** @param {Dataset} dataset */
export const eraseFile = (dataset) => eraseReadings(dataset, () => true);

/**
 * Gives up the corrections that could not be read. A key that may not erase them reads the file as before.
 * @param {Context} context
 * @param {Dataset} dataset
 */
export async function giveUpCorrections(context, dataset) {
  if (!may("delete")) return readAgain(context, dataset, dataset.options);
  await eraseReadings(dataset, ({ status }) => status === "failed");
  await context.reload();
}

/**
 * @param {Context} context
 * @param {Dataset} dataset
 * @param {Reading} options
 */
export async function readAgain({ reload }, dataset, options) {
  await post(`/v1/datasets/${dataset.id}/readings`, undefined, { query: { ...options, replace: true } });
  reload();
}

/** @param {Summary} summary */
export const meaningOf = ({ reading }) => pick(reading, MEANING);

/**
 * The options that read another file as this one was read.
 * @param {Summary} summary
 * @returns {Reading}
 */
export const optionsLike = (summary) => ({
  ...meaningOf(summary),
  ...pick(summary.reading, ["header", "other_columns", "blank_keys", "binning"]),
});
