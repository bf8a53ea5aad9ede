// The frame around the screens that take one file to a release.

import { may } from "../kit/account.js";
import { follow, isActive, nullIfGone, remove } from "../kit/api.js";
import { button, link } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { failure, toast, waiting } from "../kit/feedback.js";
import { isReady, readingsOf, stepPath } from "../reading/readings.js";
import { Draft } from "../spec/draft.js";
import { CHANGED_ELSEWHERE } from "../spec/saved-choices.js";
import { takeNamesFrom } from "./product-names.js";

/** @import { Child, Context, Readings, StepContext } from "../types.js" */

/** @typedef {{ path: string, name: string, isOpen: (draft: Draft) => boolean }} Step */

/** @type {Step[]} */
const STEPS = [
  { path: "", name: "File and recipient", isOpen: () => true },
  { path: "/secrets", name: "Secrets", isOpen: () => true },
  {
    path: "/hide",
    name: "Hide",
    isOpen: ({ recipient, spec }) => Boolean(recipient && spec.sensitive.length),
  },
];

/**
 * Waits for any reading of the file that is under way, with a way to cancel it.
 * @param {Context} context
 * @returns {Promise<Readings>}
 */
export async function settledReadings(context) {
  const { view, id = "", signal } = context;
  const readings = await readingsOf(id, signal);
  const newest = readings.attempt ?? readings.current;
  if (!isActive(newest)) return readings;
  async function cancel() {
    try {
      await remove(`/v1/datasets/${newest.id}`, { unless_ready: true });
      if (newest.id === newest.first_reading) go("/");
    } catch (error) {
      if (error.code !== "job_ended") throw error;
      toast("warn", error.message);
    }
  }
  fill(
    view,
    h("section.card.empty", waiting(`Reading ${newest.name}…`), may("delete") && button("Cancel", cancel)),
  );
  await follow(`/v1/datasets/${newest.id}`, signal).catch(nullIfGone);
  return settledReadings(context);
}

/**
 * A screen that gets the `dataset` and its `draft`. If it is reached too early, an earlier step is shown.
 * @param {string} path Of the step that it belongs to.
 * @param {(context: StepContext) => Promise<unknown>} screen
 */
export const asStep =
  (path, screen) =>
  /**
   * @param {Context} context
   * @param {Readings} [readings]
   */
  async (context, readings) => {
    const { current: dataset, attempt } = readings ?? (await settledReadings(context));
    // A correction that failed is a choice that has not been applied.
    if (attempt || !isReady(dataset)) return location.replace(`#${stepPath(dataset)}`);
    const { view, signal, reload } = context;
    takeNamesFrom(dataset, signal);
    const draft = await Draft.open(dataset);
    signal.throwIfAborted();
    const current = STEPS.find((step) => step.path === path);
    if (!current?.isOpen(draft))
      return location.replace(`#${stepPath(dataset, draft.recipient ? "/secrets" : "")}`);
    const [body, steps, state] = [h("div.stack.step", waiting("Loading…")), h("ol"), h("div")];
    const draw = () => {
      const { error, isSaved } = draft.saved;
      fill(
        state,
        error &&
          failure(new Error(`Your choices are not saved yet. ${error.message}`), () => draft.saved.save()),
      );
      saved.textContent = error ? "Not saved" : isSaved ? "Saved" : "Saving…";
      const entries = STEPS.map((step) => stepEntry(step, current, draft));
      if (entries.some((entry, index) => !entry.isEqualNode(steps.children[index]))) fill(steps, entries);
    };
    const saved = h("small.saved");
    draft.saved.addEventListener("change", draw, { signal });
    draft.saved.addEventListener("elsewhere", () => reload().then(() => toast("warn", CHANGED_ELSEWHERE)), {
      signal,
    });
    draw();
    fill(
      view,
      h("nav.steps", { "aria-label": "Steps" }, h("div.row", h("b", dataset.name), saved), steps),
      state,
      body,
    );
    return screen({ ...context, view: body, dataset, draft });
  };

/**
 * @param {Step} step
 * @param {Step} current
 * @param {Draft} draft
 */
function stepEntry(step, current, draft) {
  const path = stepPath(draft.dataset, step.path);
  const isLink = location.hash !== `#${path}` && step.isOpen(draft);
  return h(
    "li",
    { "aria-current": step === current && "step" },
    isLink ? link(step.name, path) : h("span", step.name),
  );
}

/**
 * The bar that stays in sight at the foot of a step.
 * @param {Child} status
 * @param {Child[]} actions
 */
export const stepFooter = (status, ...actions) => h("footer.step-footer", status, h("div.row", actions));
