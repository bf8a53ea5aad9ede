// Browsing the mined rules, and marking the secret ones.

import { get, post, Problem } from "../kit/api.js";
import { button, heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { empty, notice } from "../kit/feedback.js";
import { plural, thresholdsInWords } from "../kit/format.js";
import { pick, same } from "../kit/json.js";
import { watch } from "../parts/progress.js";
import { stepPath } from "../reading/readings.js";
import { describingColumns, patternForm } from "../secrets/mark-forms.js";
import { markedSoFar, marksFooter } from "../secrets/mark-list.js";
import { Marks } from "../secrets/marks.js";
import { plotCard } from "../secrets/plot.js";
import { ruleTable } from "../secrets/rule-table.js";
import { hasThresholds, NO_THRESHOLDS, THRESHOLDS } from "../spec/spec.js";

/** @import { Dataset, Job, StepContext, Thresholds } from "../types.js" */

/** @param {StepContext} context */
export async function rulesScreen(context) {
  const { view, signal, reload, dataset, draft } = context;
  if (!hasThresholds(draft.spec)) return location.replace(`#${stepPath(dataset, "/thresholds")}`);
  const job = await watch(
    view,
    await miningJob(dataset, pick(draft.spec, THRESHOLDS)),
    "Finding the rules",
    signal,
  );
  const back = link("Change the thresholds", stepPath(dataset, "/thresholds"), ".button");
  const at = thresholdsInWords(draft.spec);
  if (job.status !== "succeeded") {
    const cause = job.error ? new Problem(job.error).message : "The search was cancelled.";
    return fill(
      view,
      notice("warn", "No rules to show", h("p", cause), h("div.row", back, button("Try again", reload))),
    );
  }
  const ruleCount = job.result?.rules;
  if (!ruleCount)
    return fill(
      view,
      h(
        "section.card",
        empty("No rules at these thresholds", `Nothing reaches ${at}. Try lower ones.`, back),
      ),
    );

  const columns = await describingColumns(context);
  const marks = new Marks(context, true);
  const plot = plotCard(context, job, marks);
  const marked = h(
    "section.card",
    h("h2", "Many at once"),
    patternForm(columns, (mark) => marks.add(mark)),
    markedSoFar(context, marks, "Tick rules in the table, or add a pattern."),
  );
  fill(
    view,
    heading(
      "Which rules are secret?",
      `${plural(ruleCount, "rule")} at ${at}. Tick those that the recipient must not find.`,
      back,
    ),
    h("div.columns", ruleTable(context, job, marks, plot.show), h("div.stack", plot.element, marked)),
    marksFooter(context, marks),
  );
}

/**
 * An earlier job will do if it had these thresholds and no other limit, since a dataset never changes.
 * @param {Dataset} dataset
 * @param {Thresholds} thresholds
 */
async function miningJob(dataset, thresholds) {
  const { data } = await get("/v1/jobs", { dataset: dataset.id, kind: "mine" });
  /** @param {Job} job */
  const fits = ({ spec, status }) =>
    !["failed", "cancelled"].includes(status) && same({ ...NO_THRESHOLDS, ...spec }, thresholds);
  return data.find(fits) ?? post("/v1/jobs", { kind: "mine", dataset: dataset.id, ...thresholds });
}
