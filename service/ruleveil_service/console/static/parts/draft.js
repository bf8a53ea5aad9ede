// The sanitize spec that the user is putting together for one dataset. It survives a reload.

import { post } from "../kit/api.js";
import { go } from "../kit/dom.js";
import { defaults } from "../kit/schema.js";
import { recall, store } from "../kit/session.js";

// Spelt out, so that clearing a setting also overrides a policy that has it.
const SETTINGS = [
  "min_support",
  "min_count",
  "margin",
  "protect",
  "keep_columns",
  "views",
  "accept_exposure",
  "max_edits",
  "max_item_loss",
  "hider",
  "options",
];

export const blankSpec = () => ({ ...defaults("SanitizeJob", SETTINGS), sensitive: [] });

export class Draft {
  constructor(dataset) {
    this.dataset = dataset;
    this.spec = recall(dataset.id) ?? blankSpec();
  }

  update(changes) {
    this.spec = { ...this.spec, ...changes };
    store(this.dataset.id, this.spec);
  }

  replace(spec) {
    this.spec = blankSpec();
    this.update(spec);
  }

  /** Null until they have been chosen. */
  get thresholds() {
    const { min_support, min_count, min_confidence } = this.spec;
    return min_support || min_count ? { min_support, min_count, min_confidence } : null;
  }

  get keptColumns() {
    return this.spec.keep_columns === "all" ? this.dataset.summary.other_columns : this.spec.keep_columns;
  }

  /** The spec without what ties it to one release, as a policy or a comparison takes it. */
  get reusable() {
    const { policy, based_on, ...spec } = this.spec;
    return spec;
  }

  async submit(kind = "sanitize", spec = this.spec) {
    const job = await post("/v1/jobs", { kind, dataset: this.dataset.id, ...spec });
    go(`/jobs/${job.id}`);
  }
}
