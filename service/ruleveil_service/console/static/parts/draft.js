// The sanitize spec that the user is putting together for one dataset. It survives a reload.

import { post } from "../kit/api.js";
import { go } from "../kit/dom.js";
import { defaults } from "../kit/schema.js";
import { recall, store } from "../kit/session.js";

/** @import { ReadyDataset, Spec } from "../types.js" */

// Spelt out, so that clearing a setting also overrides a policy that has it.
const SETTINGS = /** @type {const} */ ([
  "min_support",
  "min_count",
  "min_confidence",
  "secrecy",
  "totals_by",
  "rows",
  "margin",
  "protect",
  "keep_columns",
  "views",
  "accept_exposure",
  "max_edits",
  "max_item_loss",
  "hider",
  "options",
]);

/** @returns {Spec} */
export const blankSpec = () => ({ ...defaults("SanitizeJob", SETTINGS), sensitive: [] });

export class Draft {
  /** @param {ReadyDataset} dataset */
  constructor(dataset) {
    this.dataset = dataset;
    /** @type {Spec} */
    this.spec = recall(dataset.id) ?? blankSpec();
  }

  /** @param {Partial<Spec>} changes */
  update(changes) {
    this.spec = { ...this.spec, ...changes };
    store(this.dataset.id, this.spec);
  }

  /** @param {Partial<Spec>} spec */
  replace(spec) {
    this.spec = blankSpec();
    this.update(spec);
  }

  get hasThresholds() {
    return Boolean(this.spec.min_support || this.spec.min_count);
  }

  /** Empty if there are none, since a preview takes no null confidence. */
  get thresholds() {
    if (!this.hasThresholds) return {};
    const { min_support, min_count, min_confidence } = this.spec;
    return { min_support, min_count, min_confidence };
  }

  get keptColumns() {
    return this.spec.keep_columns === "all" ? this.dataset.summary.other_columns : this.spec.keep_columns;
  }

  /** The spec without what ties it to one release, as a policy or a comparison takes it. */
  get reusable() {
    const { policy, recipient, based_on, ...spec } = this.spec;
    return spec;
  }

  /**
   * @param {string} [kind]
   * @param {object} [spec]
   */
  async submit(kind = "sanitize", spec = this.spec) {
    const job = await post("/v1/jobs", { kind, dataset: this.dataset.id, ...spec });
    go(`/jobs/${job.id}`);
  }
}
