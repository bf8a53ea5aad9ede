// What a job would select and take, from a preview that is then erased, so that History holds only real work.

import { follow, get, post, Problem, removeAfter } from "../kit/api.js";
import { pause } from "../kit/dom.js";
import { pick } from "../kit/json.js";
import { hasThresholds, THRESHOLDS } from "./spec.js";

/** @import { Dataset, Forecast, Mark, Schemas, Selector, Spec, Thresholds } from "../types.js" */
/** @import { Draft } from "./draft.js" */

const TYPING_MS = 250;

/**
 * Whether a preview failed because the job would fail too.
 * @param {{ code?: unknown }} error
 */
export const isRefusal = ({ code }) =>
  ["invalid_spec", "unknown_item", "ambiguous_file", "budget_exceeded"].includes(String(code));

/**
 * The report of a job that is then erased, with whom it was for and what it built on.
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
async function passingReport(body, signal) {
  const { id } = await post("/v1/jobs", body);
  const path = /** @type {const} */ (`/v1/jobs/${id}`);
  return removeAfter(path, async () => {
    const { error, based_on, recipient } = await follow(path, signal);
    if (error) throw new Problem(error);
    const report = /** @type {object} */ (await get(`${path}/report`, {}, { signal }));
    return { ...report, based_on, recipient };
  }).finally(() => signal.throwIfAborted());
}

/** @type {(body: object, signal: AbortSignal) => Promise<Forecast>} */
const preview = passingReport;

/**
 * The links that the draft's recipient would learn.
 * @param {Draft} draft
 * @param {Partial<Spec> & { products: Selector | null }} changes
 * @param {AbortSignal} signal
 * @returns {Promise<Schemas["Discovery"]>}
 */
export const discover = (draft, changes, signal) =>
  passingReport(draft.job("discover", { ...draft.own, ...changes }), signal);

/** For work that each keystroke asks for anew. */
export const typingPause = (/** @type {AbortSignal} */ signal) => pause(TYPING_MS, signal);

/**
 * Rule counts around these thresholds, if any.
 * @param {Dataset} dataset
 * @param {Thresholds} thresholds
 * @param {AbortSignal} signal
 */
export const countRules = async (dataset, thresholds, signal) =>
  (await preview({ kind: "preview", dataset: dataset.id, ...pick(thresholds, THRESHOLDS) }, signal)).grid;

/**
 * Why a job on this file would refuse these marks as typing errors, or null if it would not.
 * @param {Dataset} dataset
 * @param {Mark[]} sensitive
 * @param {AbortSignal} signal
 */
export async function typingError(dataset, sensitive, signal) {
  try {
    const { unmatched } = await preview({ kind: "preview", dataset: dataset.id, sensitive }, signal);
    return unmatched.length ? `Nothing matches “${unmatched[0]}”.` : null;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return error.message.replace(/ The file was read as .*/s, "");
  }
}

/**
 * For the draft's recipient, with all that they were sent.
 * @param {Draft} draft
 * @param {AbortSignal} signal
 * @param {Partial<Spec>} [changes]
 */
export async function foresee(draft, signal, changes) {
  const fields = { ...draft.own, ...changes, grid: false };
  // A preview takes no null confidence, so it cannot be told to drop its policy's thresholds.
  if (!hasThresholds(draft.spec)) THRESHOLDS.forEach((name) => delete fields[name]);
  return preview(draft.job("preview", fields), signal);
}
