import { follow, isActive, post } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { inPlainWords } from "../kit/format.js";

/** @import { Job } from "../types.js" */

/** @type {Record<string, string>} */
const STAGES = {
  loading: "Opening the file",
  reading: "Reading the file",
  itemsets: "Finding items that occur together",
  mining: "Finding the rules",
  rules: "Finding the rules",
  saving: "Saving the results",
  selecting: "Picking out the secret rules",
  hiding: "Looking for the least damaging edits",
  writing: "Writing the file",
  verifying: "Reading the file back and checking every rule",
  measuring: "Measuring what it cost",
  auditing: "Checking what a recipient could still find",
  comparing: "Trying each method in turn",
};

/**
 * Shows a job's progress in `view`, with a way to cancel it, and resolves to the job once it has ended.
 * @param {HTMLElement} view
 * @param {Job} job
 * @param {string} title
 * @param {AbortSignal} signal
 */
export async function watch(view, job, title, signal) {
  if (!isActive(job)) return job;
  const path = /** @type {const} */ (`/v1/jobs/${job.id}`);
  const bar = h("progress", { "aria-label": "Progress of this stage" });
  const stage = h("p", { role: "status" });
  /** @param {Job} state */
  const update = (state) => {
    const queued = state.stage ? inPlainWords(state.stage) : "Waiting its turn…";
    const text = state.status === "queued" ? queued : `${STAGES[state.stage ?? ""] ?? "Working"}…`;
    if (stage.textContent !== text) stage.textContent = text;
    if (state.progress) bar.value = state.progress;
    else bar.removeAttribute("value");
  };
  const hint = h("small", "You can leave this page. The work goes on, and History will have the result.");
  fill(
    view,
    h(
      "section.card.empty",
      h("h1", title),
      stage,
      bar,
      hint,
      button("Cancel", () => post(`${path}/cancel`)),
    ),
  );
  update(job);
  return follow(path, signal, update);
}
