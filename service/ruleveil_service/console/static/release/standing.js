// Where a job stands: its verdict, and whether its file has left or still can.

import { deliveryInWords, deliveryOf } from "../feeds/delivery.js";
import { get, getAll, isActive, nullIfGone } from "../kit/api.js";
import { badge } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { moment, plural } from "../kit/format.js";
import { lateCell } from "../kit/listing.js";

/** @import { Child, Job, Schemas } from "../types.js" */

/** @type {Record<string, string>} */
export const KINDS = {
  sanitize: "Release",
  compare: "Comparison",
  mine: "Rule search",
  audit: "Audit",
  preview: "Preview",
  discover: "Search for links",
};
/** @type {Record<string, string>} */
const STATUSES = { queued: "Waiting", running: "Running", cancelled: "Cancelled" };
/** @type {Record<string, string>} */
const FAILURES = {
  not_hidden: "Not hidden",
  exposing_column: "A column exposes a secret",
  nothing_to_hide: "Nothing to hide",
};
/** @type {Record<string, string>} */
const RESERVATIONS = {
  nothing_hidden: "Nothing was hidden",
  exposure_accepted: "Shows through a column",
  links_not_measured: "Not checked against an analyst",
  below_chance: "Stands out as too rare",
  shown_before: "Earlier rows still show it",
  stand_ins: "Found through stand-ins",
  shown_by_totals: "Shows through the totals",
  uncatalogued: "Products not in the catalogue",
  transactions_lost: "Transactions lost",
  sales_lost: "Sales lost",
  data_invented: "Sales overstated",
};

/**
 * Green only for a release with no reservation. One made before those were recorded is never green.
 * @param {Job} job
 * @returns {Child}
 */
function verdictBadges({ kind, status, error, result }) {
  if (error) return badge("bad", FAILURES[error.code] ?? "Failed");
  if (status !== "succeeded" || !result) return badge("", STATUSES[status]);
  if (result.passed === false) return badge("bad", FAILURES.not_hidden);
  if (kind !== "sanitize") return badge("", kind === "mine" ? plural(result.rules ?? 0, "rule") : "Finished");
  const { reservations, secrecy, still_linked = 0 } = result;
  if (!reservations) return badge("", "See its report");
  /** @type {Record<string, string>} */
  const labels = { ...RESERVATIONS, still_linked: `${plural(still_linked, "secret")} still linked` };
  const doubts = reservations.map((name) => badge("warn", labels[name] ?? "See its report"));
  const promise =
    secrecy === "unlinked"
      ? !doubts.length && badge("good", "Hidden from an analyst")
      : badge("", "Thresholds only");
  return h("span.rule", doubts, promise);
}

/**
 * Whether the gate refuses the file for a reason that no approval lifts.
 * @param {Schemas["GateVerdict"]["refusal"]} refusal
 */
export const refusesAsOutdated = (refusal) => Boolean(refusal && refusal.code !== "approval_required");

/**
 * The verdict, and under it whether the file was sent. A file that can no longer leave shows only that.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export function standingCell(job, signal) {
  if (job.kind !== "sanitize" || isActive(job) || !job.links.output) return verdictBadges(job);
  if (job.released_at) return [verdictBadges(job), h("small", h("b", "Sent"), ` ${moment(job.released_at)}`)];
  return lateCell(signal, async (signal) => {
    const { refusal } = await get(`/v1/jobs/${job.id}/gate`, {}, { signal });
    if (refusesAsOutdated(refusal)) return badge("bad", "Outdated: cannot be sent");
    const state = refusal ? "Awaits approval" : job.approved_at ? "Approved, not sent" : "Not sent";
    const delivery = !refusal && (await deliveryOf(job, signal));
    return h("div.lines", verdictBadges(job), h("small", delivery ? deliveryInWords(delivery) : state));
  });
}

/** @type {(id: string, recipient: string) => Promise<Schemas["Release"] | undefined>} */
export const findRelease = async (id, recipient) =>
  (await getAll(`/v1/recipients/${recipient}/releases`)).find((release) => release.id === id);

/**
 * Such as "january.csv, sent 2 Feb 2026".
 * @param {string} id
 * @param {string | null} recipient
 */
export async function releaseInWords(id, recipient) {
  const release = recipient ? await findRelease(id, recipient) : undefined;
  const job = release ? null : await get(`/v1/jobs/${id}`).catch(nullIfGone);
  const name =
    release?.dataset_name ?? (job && (await get(`/v1/datasets/${job.dataset}`).catch(nullIfGone))?.name);
  return `${name ?? "a file since deleted"}, ${release ? `sent ${moment(release.created_at)}` : "not sent"}`;
}
