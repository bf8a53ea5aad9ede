// A job: its progress, and then what came of it.

import { download, get, getHtml } from "../kit/api.js";
import { button, link } from "../kit/controls.js";
import { fill, find, go, h } from "../kit/dom.js";
import { notice } from "../kit/feedback.js";
import { moment, sentence } from "../kit/format.js";
import { comparison } from "../parts/comparison.js";
import { Draft } from "../parts/draft.js";
import { waysOut } from "../parts/exposure.js";
import { watch } from "../parts/progress.js";
import { namedRecipients } from "../parts/recipient.js";
import { shareCard } from "../parts/share.js";
import { stepPath } from "../parts/steps.js";
import { KINDS } from "./history.js";

/** @import { Child, Comparison, Context, Dataset, Job, ReadyDataset, Report, Tone } from "../types.js" */

/** @type {Record<string, string>} */
const TITLES = { sanitize: "Hiding your secrets", compare: "Comparing methods", mine: "Finding the rules" };

const NO_THRESHOLDS = { min_support: null, min_count: null, min_confidence: null };

// The one place where markup is parsed. It comes from the service, which escapes every name in it.
const reportPolicy = window.trustedTypes?.createPolicy("report", { createHTML: (page) => page });

/** @param {Context} context */
export async function jobScreen({ view, signal, id }) {
  let job = await get(`/v1/jobs/${id}`);
  const dataset = await get(`/v1/datasets/${job.dataset}`);
  const body = h("div.stack");
  const caption = h("span.muted", `${KINDS[job.kind] ?? job.kind} · ${moment(job.created_at)}`);
  fill(view, h("div.steps", h("b", link(dataset.name, stepPath(dataset))), caption), body);
  job = await watch(body, job, TITLES[job.kind] ?? "Working", signal);
  // A job can be opened while its file is still being read.
  fill(body, await outcome(job, dataset.summary ? dataset : await get(`/v1/datasets/${job.dataset}`)));
}

/**
 * @param {Job} job
 * @param {Dataset} dataset
 */
async function outcome(job, dataset) {
  const draft = new Draft(/** @type {ReadyDataset} */ (dataset));
  const resume = () => {
    const { hiders, options, ...shared } = job.spec;
    if (job.kind === "sanitize") draft.replace({ ...job.spec, policy: job.policy, recipient: job.recipient });
    else if (job.kind === "compare")
      draft.update({ secrecy: null, totals_by: null, ...NO_THRESHOLDS, ...shared });
    else draft.update({ ...NO_THRESHOLDS, ...shared });
    return draft;
  };
  /** @type {(label: string, step: string, style?: string) => HTMLElement} */
  const revisit = (label, step, style) => button(label, () => go(stepPath(resume().dataset, step)), style);
  const step = { sanitize: "/hide", compare: "/hide", mine: "/thresholds" }[job.kind];
  const change = step && revisit("Change the settings", step);

  if (job.kind === "sanitize" && job.links.report) return release(job, resume, change);
  if (job.status === "cancelled")
    return notice("warn", "Cancelled", h("p", "Nothing was released."), h("div.row", change));
  if (job.error)
    return notice("bad", "This could not be done", h("p", sentence(job.error.detail)), h("div.row", change));
  if (job.kind === "compare")
    return comparison(/** @type {Comparison} */ (await get(job.links.report)), resume, change);
  if (job.kind === "mine")
    return notice("good", "The rules are ready", h("div.row", revisit("Browse them", "/rules", ".primary")));
  return otherResult(job);
}

/**
 * For the kinds of job that only the API starts.
 * @param {Job} job
 */
async function otherResult(job) {
  const { report, rules, output } = job.links;
  const saves = [
    report &&
      button("Download the report", () => download(report, { name: `confidential-${job.kind}.json` })),
    rules && button("Download the rules", () => download(rules, { query: { format: "csv" } })),
  ];
  /** @type {[Tone, string]} */
  const [tone, title] =
    job.result?.passed === false ? ["bad", "A secret can be found in this file"] : ["good", "Finished"];
  return [notice(tone, title, h("div.row", saves)), output && (await shareCard(job))];
}

/**
 * The service's own HTML report, with what to do next placed under its verdict.
 * @param {Job} job
 * @param {() => Draft} resume
 * @param {Child} change
 */
async function release(job, resume, change) {
  const page = await getHtml(job.links.report);
  // TypeScript's DOM library does not know that the parser takes TrustedHTML.
  const markup = /** @type {string} */ (reportPolicy?.createHTML(page) ?? page);
  const parsed = new DOMParser().parseFromString(markup, "text/html");
  const report = document.adoptNode(find(parsed, ".report"));
  /** @type {(label: string, name: string, accept?: string) => HTMLElement} */
  const save = (label, name, accept) =>
    button(label, () => download(job.links.report, { name, accept }), ".quiet");
  const records = [
    save("Save report", "confidential-report.html", "text/html"),
    save("JSON", "confidential-report.json"),
    button("Print", () => print(), ".quiet"),
  ];
  find(report, ".confidential").append(h("span.row.actions", records));
  find(report, ".verdict").after(await nextStep(job, resume, change));
  return report;
}

/**
 * Left to itself, the service builds on whatever the recipient has by now.
 * @param {Draft} draft
 */
async function resubmit(draft) {
  await namedRecipients(draft);
  draft.update({ based_on: null });
  await draft.submit();
}

/**
 * @param {Job} job
 * @param {() => Draft} resume
 * @param {Child} change
 */
async function nextStep(job, resume, change) {
  if (job.links.output) return shareCard(job, change, () => resubmit(resume()));
  if (job.error?.code === "exposing_column")
    return waysOut(/** @type {Report} */ (await get(job.links.report)), resume, change);
  const advice =
    "See the notes below for the cause. Looser limits on editing, fewer columns, a narrower margin or the recommended method may help.";
  return h("section.card.actions", h("h2", "What you can do"), h("p", advice), h("div.row", change));
}
