// A job: its progress, and then what came of it.

import { download, get, getHtml, nullIfGone, Problem } from "../kit/api.js";
import { button, link } from "../kit/controls.js";
import { fill, find, go, h } from "../kit/dom.js";
import { notice, showError } from "../kit/feedback.js";
import { moment } from "../kit/format.js";
import { watch } from "../parts/progress.js";
import { showNames, takeNamesFrom } from "../parts/product-names.js";
import { isNamed } from "../parts/recipient.js";
import { reportInTray } from "../parts/upload-tray.js";
import { stepPath } from "../reading/readings.js";
import { adviceOnError, adviceOnReport } from "../release/advice.js";
import { comparison } from "../release/comparison.js";
import { dataNoteCard } from "../release/data-note.js";
import { waysOut } from "../release/exposure.js";
import { shareCard } from "../release/share.js";
import { KINDS, releaseInWords } from "../release/standing.js";
import { hide, resume } from "../release/start.js";
import { keepsChoices, settlePolicyOf } from "../spec/policy-change.js";
import { allHiders } from "../spec/draft.js";

/** @import { Revisit } from "../release/advice.js" */
/** @import { Draft } from "../spec/draft.js" */
/** @import { Comparison, Context, Dataset, Job, Report, Tone } from "../types.js" */

/** @type {Record<string, string>} */
const TITLES = { sanitize: "Hiding your secrets", compare: "Comparing methods", mine: "Finding the rules" };

// The one place where markup is parsed. It comes from the service, which escapes every name in it.
const reportPolicy = window.trustedTypes?.createPolicy("report", { createHTML: (page) => page });

/** @param {Context} context */
export async function jobScreen({ view, signal, id }) {
  let job = await get(`/v1/jobs/${id}`);
  const [dataset, recipient] = await Promise.all([
    get(`/v1/datasets/${job.dataset}`),
    job.recipient ? get(`/v1/recipients/${job.recipient}`) : null,
  ]);
  const body = h("div.stack");
  const addressee = recipient &&
    isNamed(recipient) && [" for ", link(recipient.name, `/recipients/${recipient.id}`)];
  const caption = h("span.muted", KINDS[job.kind] ?? job.kind, addressee, ` · ${moment(job.created_at)}`);
  fill(view, h("div.steps", h("b", link(dataset.name, stepPath(dataset))), caption), body);
  const settled = settlePolicyOf(job, dataset).catch(showError);
  settled.then((news) => news && signal.aborted && reportInTray("warn", `${dataset.name}: ${news}`));
  job = await watch(body, job, TITLES[job.kind] ?? "Working", signal);
  takeNamesFrom(dataset, signal);
  const policyNews = await settled;
  showNames(fill(body, policyNews && h("p.notice.warn", policyNews), await outcome(job, dataset)), signal);
}

/**
 * @param {Job} job
 * @param {Dataset} dataset
 */
async function outcome(job, dataset) {
  const draftOfJob = () => resume(job, dataset);
  /** @type {Revisit} */
  const revisit = (label, step) =>
    button(label, async () => (await draftOfJob()) && go(stepPath(dataset, step)));
  const step = { sanitize: "/hide", compare: "/hide", mine: "/thresholds" }[job.kind];
  const change = step && revisit("Change the settings", step);

  if (job.kind === "sanitize" && job.links.report) return release(job, dataset, draftOfJob, revisit);
  if (job.status === "cancelled")
    return notice("warn", "Cancelled", h("p", "Nothing was released."), h("div.row", change));
  if (job.error) {
    const advice = step && adviceOnError(job.error.code, revisit);
    return notice(
      "bad",
      "This could not be done",
      h("p", new Problem(job.error).message),
      advice,
      h("div.row", change),
    );
  }
  if (job.kind === "compare") {
    const report = /** @type {Comparison} */ (await get(job.links.report));
    return [comparison(report, await allHiders(), draftOfJob, change), await premises(job)];
  }
  if (job.kind === "mine")
    return notice("good", "The rules are ready", h("div.row", revisit("Browse them", "/rules")));
  return otherResult(job);
}

/**
 * What a comparison took for granted.
 * @param {Job} job
 */
async function premises({ policy, policy_version, based_on, recipient }) {
  const name = policy && ((await get(`/v1/policies/${policy}`).catch(nullIfGone))?.name ?? "since deleted");
  return h(
    "p.muted",
    name ? `Compared under the policy ${name}, version ${policy_version}. ` : "Compared under no policy. ",
    based_on
      ? `The figures build on ${await releaseInWords(based_on, recipient)}.`
      : "The figures build on no earlier release.",
  );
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
 * @param {Dataset} dataset
 * @param {() => Promise<Draft | null>} draftOfJob
 * @param {Revisit} revisit
 */
async function release(job, dataset, draftOfJob, revisit) {
  const report = await reportPage(job);
  const stem = `confidential-report-${dataset.name.replace(/(\.\w+)+$/, "")}-${job.created_at.slice(0, 10)}`;
  /** @type {(label: string, name: string, accept?: string) => HTMLElement} */
  const save = (label, name, accept) =>
    button(label, () => download(job.links.report, { name, accept }), ".quiet");
  const records = [
    save("Save report", `${stem}.html`, "text/html"),
    save("JSON", `${stem}.json`),
    button("Print", () => print(), ".quiet"),
  ];
  find(report, ".confidential").append(h("span.row.actions", records));
  const verdict = find(report, ".verdict");
  verdict.after(
    await (job.links.output
      ? waysToSend(job, verdict, draftOfJob, revisit)
      : waysOn(job, draftOfJob, revisit)),
  );
  // Whoever sends the file should read this first, and the report has it near its end.
  const { anonymity } = /** @type {Partial<Report>} */ (job.links.output ? await get(job.links.report) : {});
  if (anonymity) verdict.nextElementSibling?.append(h("small", anonymity));
  // What the recipient can rely on decides whether the file is worth sending, so it comes early.
  const reliance = [report.querySelector(".usual-figures"), await dataNoteCard(job)];
  find(report, ".tiles").after(...reliance.filter((card) => card !== null));
  return report;
}

/** @param {Job} job */
async function reportPage(job) {
  const page = await getHtml(job.links.report);
  // TypeScript's DOM library does not know that the parser takes TrustedHTML.
  const markup = /** @type {string} */ (reportPolicy?.createHTML(page) ?? page);
  return document.adoptNode(find(new DOMParser().parseFromString(markup, "text/html"), ".report"));
}

/**
 * @param {Job} job
 * @param {HTMLElement} verdict
 * @param {() => Promise<Draft | null>} draftOfJob
 * @param {Revisit} revisit
 */
function waysToSend(job, verdict, draftOfJob, revisit) {
  async function hideAgain() {
    const draft = await draftOfJob();
    // Left to itself, the service builds on whatever the recipient has by now.
    draft?.update({ based_on: null });
    if (draft) await hide(draft, !draft.policy && keepsChoices(draft));
  }
  /** @param {boolean} isOutdated */
  async function onVerdict(isOutdated) {
    if (isOutdated === verdict.classList.contains("bad")) return;
    const present = find(await reportPage(job), ".verdict");
    fill(verdict, [...present.children]).className = present.className;
  }
  return shareCard(job, { change: revisit("Change the settings", "/hide"), hideAgain, onVerdict });
}

/**
 * @param {Job} job
 * @param {() => Promise<Draft | null>} draftOfJob
 * @param {Revisit} revisit
 */
async function waysOn(job, draftOfJob, revisit) {
  const report = /** @type {Report} */ (await get(job.links.report));
  const advice = [adviceOnReport(report, revisit), h("div.row", revisit("Change the settings", "/hide"))];
  if (job.error?.code === "exposing_column") return waysOut(report, draftOfJob, advice);
  return h("section.card.actions", h("h2", "What stood in the way"), advice);
}
