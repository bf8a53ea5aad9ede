// The frame around the screens that take one file to a release.

import { follow, get, isActive } from "../kit/api.js";
import { link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { waiting } from "../kit/feedback.js";
import { Draft } from "./draft.js";

/** @import { Child, Context, Dataset, ReadyDataset, StepContext } from "../types.js" */

/** @typedef {{ path: string, name: string, isOpen: (draft: Draft) => boolean }} Step */

/** @type {Step[]} */
const STEPS = [
  { path: "", name: "File", isOpen: () => true },
  { path: "/thresholds", name: "Thresholds", isOpen: (draft) => draft.dataset.status === "ready" },
  { path: "/rules", name: "Secrets", isOpen: (draft) => draft.dataset.status === "ready" },
  { path: "/hide", name: "Hide", isOpen: (draft) => draft.spec.sensitive.length > 0 },
];

/** @param {Dataset} dataset */
export const stepPath = (dataset, path = "") => `/files/${dataset.id}${path}`;

/**
 * A screen that gets the `dataset` and its `draft`. If it is reached too early, the last open step is shown.
 * @param {string} path
 * @param {(context: StepContext) => Promise<unknown>} screen
 * @returns {(context: Context) => Promise<unknown>}
 */
export const asStep = (path, screen) => async (context) => {
  const { view, id, signal } = context;
  let dataset = await get(`/v1/datasets/${id}`);
  if (isActive(dataset)) {
    fill(view, h("section.card", waiting(`Reading ${dataset.name}…`)));
    dataset = await follow(`/v1/datasets/${id}`, signal);
  }
  signal.throwIfAborted();
  // Only the first step is open to a dataset that is not ready, and its screen expects that.
  const draft = new Draft(/** @type {ReadyDataset} */ (dataset));
  const current = STEPS.find((step) => step.path === path);
  const body = h("div.stack", waiting("Loading…"));
  fill(view, stepper(draft, current), body);
  if (current?.isOpen(draft)) return screen({ ...context, view: body, dataset: draft.dataset, draft });
  location.replace(`#${stepPath(dataset, STEPS.findLast((step) => step.isOpen(draft))?.path)}`);
};

/**
 * @param {Draft} draft
 * @param {Step | undefined} current
 */
function stepper(draft, current) {
  /** @param {Step} step */
  const entry = (step) => {
    const isLink = step !== current && step.isOpen(draft);
    const label = isLink ? link(step.name, stepPath(draft.dataset, step.path)) : h("span", step.name);
    return h("li", { "aria-current": step === current && "step" }, label);
  };
  return h("nav.steps", { "aria-label": "Steps" }, h("b", draft.dataset.name), h("ol", STEPS.map(entry)));
}

/**
 * The bar that stays in sight at the foot of a step.
 * @param {Child} status
 * @param {Child[]} actions
 */
export const stepFooter = (status, ...actions) => h("footer.step-footer", status, h("div.row", actions));
