// Browsing the mined rules, and marking the secret rules and products.

import { get, post } from "../kit/api.js";
import { button, heading, link } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { empty, notice, toast } from "../kit/feedback.js";
import { plural, sentence, thresholdsInWords } from "../kit/format.js";
import { Marks, marksCard } from "../parts/marks.js";
import { plotCard } from "../parts/plot.js";
import { watch } from "../parts/progress.js";
import { ruleTable } from "../parts/rule-table.js";
import { secrecyOf } from "../parts/secrecy.js";
import { stepFooter, stepPath } from "../parts/steps.js";

/** @import { Dataset, Job, StepContext, Thresholds } from "../types.js" */

/** @param {StepContext} context */
export async function rulesScreen(context) {
  const { view, signal, dataset, draft } = context;
  const secrecy = secrecyOf(draft.spec, (await get("/v1/hiders")).data);
  if (!draft.hasThresholds) {
    const marks = new Marks(context, secrecy);
    const detail =
      "An analyst will not learn what goes with them. To pick single rules, choose thresholds first.";
    return fill(
      view,
      heading("Which products are secret?", detail),
      marksCard(context, marks),
      footer(context, marks),
    );
  }
  const job = await watch(view, await miningJob(dataset, draft.thresholds), "Finding the rules", signal);
  const back = link("Change the thresholds", stepPath(dataset, "/thresholds"), ".button");
  const at = thresholdsInWords(draft.thresholds);
  if (job.status !== "succeeded") {
    const cause = job.error ? sentence(job.error.detail) : "The search was cancelled.";
    return fill(view, notice("warn", "No rules to show", h("p", cause), h("div.row", back)));
  }
  const ruleCount = job.result?.rules;
  if (!ruleCount) {
    return fill(
      view,
      h(
        "section.card",
        empty("No rules at these thresholds", `Nothing reaches ${at}. Try lower ones.`, back),
      ),
    );
  }

  const marks = new Marks(context, secrecy);
  const plot = plotCard(context, job, marks);
  fill(
    view,
    heading(
      "Which rules are secret?",
      `${plural(ruleCount, "rule")} at ${at}. Tick those that the recipient must not find, or mark whole products.`,
    ),
    h(
      "div.columns",
      ruleTable(context, job, marks, plot.show),
      h("div.stack", plot.element, marksCard(context, marks)),
    ),
    footer(context, marks),
  );
}

/**
 * @param {StepContext} context
 * @param {Marks} marks
 */
function footer({ view, dataset, draft }, marks) {
  const status = h("p", { role: "status" });
  marks.watch(() =>
    fill(status, marks.inWords ? [h("b", marks.inWords), " marked as secret"] : "Nothing is marked yet"),
  );
  const next = () => {
    const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (view.querySelectorAll(".pattern input"));
    const typed = [...boxes].find((box) => box.value.trim());
    if (typed) {
      toast("warn", "What you typed is not marked yet. Add it, or clear it.");
      typed.focus();
    } else if (!draft.spec.sensitive.length) toast("warn", "Mark at least one rule or product.");
    else go(stepPath(dataset, "/hide"));
  };
  return stepFooter(status, button("Continue", next, ".primary"));
}

/**
 * An earlier job at the same thresholds will do, since a dataset never changes.
 * @param {Dataset} dataset
 * @param {Thresholds} thresholds
 */
async function miningJob(dataset, thresholds) {
  const { data } = await get("/v1/jobs", { dataset: dataset.id, kind: "mine" });
  /** @param {Job} job */
  const fits = ({ spec, status }) =>
    !["failed", "cancelled"].includes(status) &&
    Object.entries(thresholds).every(
      ([name, value]) => (spec[/** @type {keyof Thresholds} */ (name)] ?? null) === value,
    );
  return data.find(fits) ?? post("/v1/jobs", { kind: "mine", dataset: dataset.id, ...thresholds });
}
