import { get, getAll, nullIfGone } from "../kit/api.js";
import { link } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { moment } from "../kit/format.js";
import { lateCell, listing } from "../kit/listing.js";
import { isNamed } from "../parts/recipient.js";
import { KINDS, standingCell } from "./standing.js";

/** @import { Child, Job, Query } from "../types.js" */

const RELEASE_WARNING =
  "Its file, report and download URLs are erased. If it was released, a copy of what was sent stays with its recipient, so that later files cannot undo it. This cannot be undone.";

/**
 * Gives a function that makes a cell with a dataset's name.
 * @param {AbortSignal} signal
 * @returns {Promise<(id: string) => Child>}
 */
export async function fileNames(signal) {
  const names = new Map((await get("/v1/datasets", {}, { signal })).data.map(({ id, name }) => [id, name]));
  /** @param {string} id */
  const lookUp = async (id) =>
    (await get(`/v1/datasets/${id}`, {}, { signal }).catch(nullIfGone))?.name ?? "A file since deleted";
  return (id) => names.get(id) ?? lateCell(signal, () => lookUp(id));
}

/**
 * @param {Query} query
 * @param {AbortSignal} signal
 * @param {(id: string) => Child} fileName
 * @param {Child} whenEmpty
 */
export async function jobList(query, signal, fileName, whenEmpty) {
  const recipients = await getAll("/v1/recipients", {}, { signal });
  /** @param {Job} job */
  const kind = (job) => KINDS[job.kind] ?? job.kind;
  /** @param {Job} job */
  const addressee = (job) =>
    recipients
      .filter((known) => known.id === job.recipient && isNamed(known))
      .map(({ name }) => ` for ${name}`);
  return listing({
    path: "/v1/jobs",
    query,
    signal,
    columns: {
      Work: (job) => link([kind(job), !query.recipient && addressee(job)], `/jobs/${job.id}`),
      File: (job) => fileName(job.dataset),
      Outcome: (job) => standingCell(job, signal),
      Started: (job) => h("span.muted", moment(job.created_at)),
    },
    deletion: (job) => ({
      name: `this ${kind(job).toLowerCase()}`,
      warning: job.links.output ? RELEASE_WARNING : "Its results are erased. This cannot be undone.",
    }),
    whenEmpty,
  });
}
