import { get } from "../kit/api.js";
import { heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { moment, plural } from "../kit/format.js";
import { listing } from "../kit/listing.js";
import { largestPage } from "../kit/schema.js";

/** @import { Context, Job } from "../types.js" */

/** @type {Record<string, string>} */
export const KINDS = {
  sanitize: "Release",
  compare: "Comparison",
  mine: "Rule search",
  audit: "Audit",
  preview: "Preview",
};

/** @type {Record<string, string>} */
const STATUSES = { queued: "Waiting", running: "Running", cancelled: "Cancelled" };
/** @type {Record<string, string>} */
const FAILURES = { not_hidden: "Not hidden", exposing_column: "A column exposes a secret" };
const RELEASE_WARNING =
  "Its file, report and links are erased. If it was released, a copy of what was sent stays with its recipient, so that later files cannot undo it. This cannot be undone.";

/**
 * The owner's jobs or, with an `id`, those on one dataset.
 * @param {Context} context
 */
export async function historyScreen({ view, id }) {
  const datasets = (await get("/v1/datasets", { limit: largestPage("/v1/datasets") })).data;
  const names = new Map(datasets.map((dataset) => [dataset.id, dataset.name]));
  /** @param {Job} job */
  const kind = (job) => KINDS[job.kind] ?? job.kind;
  const jobs = await listing({
    path: "/v1/jobs",
    query: { dataset: id },
    columns: {
      Work: (job) => link(kind(job), `/jobs/${job.id}`),
      File: (job) => names.get(job.dataset) ?? job.dataset,
      Outcome: outcome,
      Started: (job) => h("span.muted", moment(job.created_at)),
    },
    deletion: (job) => ({
      name: `this ${kind(job).toLowerCase()}`,
      warning: job.links.output ? RELEASE_WARNING : "Its results are erased. This cannot be undone.",
    }),
    whenEmpty: empty(
      "Nothing here yet",
      "Releases, comparisons and rule searches are kept here.",
      link("Go to your files", "/", ".button"),
    ),
  });
  fill(
    view,
    heading("History", id ? `The work on ${names.get(id)}.` : "The work on all your files, newest first."),
    jobs,
  );
}

/** @param {Job} job */
function outcome({ kind, status, error, result }) {
  if (error) return h("span.badge.bad", FAILURES[error.code] ?? "Failed");
  if (status !== "succeeded") return h("span.badge", STATUSES[status]);
  if (result?.passed === false) return h("span.badge.bad", FAILURES.not_hidden);
  if (kind !== "sanitize")
    return h("span.badge", kind === "mine" ? plural(result?.rules ?? 0, "rule") : "Finished");
  if (result?.still_linked)
    return h("span.badge.warn", `${plural(result.still_linked, "secret")} still linked`);
  return result?.secrecy === "unlinked"
    ? h("span.badge.good", "Unlinked")
    : h("span.badge", "Thresholds only");
}
