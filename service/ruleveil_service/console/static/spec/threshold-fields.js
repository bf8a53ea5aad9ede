import { field, requiredNumberInput } from "../kit/controls.js";
import { toPercentage, toShare } from "../kit/format.js";
import { bounds } from "../kit/schema.js";

/** @import { Thresholds } from "../types.js" */

/**
 * @param {Thresholds} thresholds
 * @param {(changes: Thresholds) => void} change
 */
export function thresholdFields({ min_support, min_count, min_confidence }, change) {
  const support = min_count
    ? requiredNumberInput(min_count, { step: 1, ...bounds("SanitizeJob", "min_count") }, (count) =>
        change({ min_count: count }),
      )
    : requiredNumberInput(min_support && toPercentage(min_support), { min: 0.000001, max: 100 }, (value) =>
        change({ min_support: toShare(value) }),
      );
  const confidence = requiredNumberInput(
    toPercentage(min_confidence ?? 0),
    bounds("SanitizeJob", "min_confidence", toPercentage),
    (value) => change({ min_confidence: toShare(value) }),
  );
  return [
    field(
      min_count ? "Support, in transactions" : "Support, in %",
      support,
      "How many transactions must hold all of a rule's items.",
    ),
    field("Confidence, in %", confidence, "How often a rule's left side must bring its right side."),
  ];
}
