// Specs as the service reads them: its defaults, then a policy's fields, then a job's own.

import { keyOf, omit, pick, same, union, without } from "../kit/json.js";
import { defaults } from "../kit/schema.js";
import { changedColumns, columnOf, mergedColumns } from "./columns.js";

/** @import { Editor, Mark, Sides, Spec, Thresholds } from "../types.js" */

export const THRESHOLDS = /** @type {const} */ (["min_support", "min_count", "min_confidence"]);
export const NO_THRESHOLDS = { min_support: null, min_count: null, min_confidence: null };
/** A start for the user to change, where no rule counts suggest a better one. */
export const USUAL_THRESHOLDS = { min_support: 0.01, min_count: null, min_confidence: 0.4 };

/** @returns {Spec} */
const blankSpec = () => ({ ...defaults("SanitizeJob", ["kind", "dataset", "deliver"]), sensitive: [] });

/** @param {Thresholds} spec */
export const hasThresholds = ({ min_support, min_count }) => Boolean(min_support || min_count);

/**
 * Under "all", those that the service sends unasked, and those that the spec names.
 * @param {Pick<Editor, "spec" | "dataset">} editor
 */
export function keptColumns({ spec, dataset }) {
  if (spec.keep_columns !== "all") return spec.keep_columns;
  const held = (dataset?.summary.roles ?? []).filter(
    ({ name, doubt, personal }) => doubt || (personal && !Object.hasOwn(spec.columns, name)),
  );
  /** @param {string} name */
  const goesOut = (name) => {
    const { role } = columnOf(spec.columns, name);
    return role ? role !== "unknown" : !held.some((column) => column.name === name);
  };
  return (dataset?.summary.other_columns ?? []).filter(
    (name) => goesOut(name) || spec.accept_exposure.includes(name),
  );
}

/** @type {(mark: Mark) => mark is Mark & Sides} */
export const isRule = (mark) => "antecedent" in mark;

/** @param {Mark} mark */
export const isReversible = (mark) => isRule(mark) || "match" in mark;

/** @param {Sides} sides */
export const ruleKey = ({ antecedent, consequent }) => keyOf([antecedent.toSorted(), consequent.toSorted()]);

/**
 * The same for a rule and its reverse.
 * @param {Sides} sides
 */
export const undirectedKey = ({ antecedent, consequent }) =>
  keyOf([antecedent, consequent].map((side) => keyOf(side.toSorted())).toSorted());

/**
 * The same for a mark with and without its reverse.
 * @param {Mark} mark
 */
export const markKey = (mark) => (isRule(mark) ? ruleKey(mark) : keyOf(omit(mark, ["both_ways"])));

/**
 * The marks that hide something more than `known` do.
 * @param {Mark[]} marks
 * @param {Mark[]} known
 */
export function marksBeyond(marks, known) {
  const [any, reversed] = [known, known.filter((mark) => mark.both_ways)].map(
    (some) => new Set(some.map(markKey)),
  );
  return marks.filter((mark) => !(mark.both_ways ? reversed : any).has(markKey(mark)));
}

/** @type {(marks: Mark[], on: boolean) => Mark[]} */
export const withReverses = (marks, on) =>
  marks.map((mark) =>
    isReversible(mark) ? { ...omit(mark, ["both_ways"]), ...(on && { both_ways: true }) } : mark,
  );

/** @param {Mark[]} marks */
export const allReversed = (marks) =>
  marks.some(isReversible) && marks.filter(isReversible).every((mark) => mark.both_ways);

/**
 * As the service merges a job's fields over its policy's. What neither gives is left out.
 * @param {Partial<Spec>} base
 * @param {Partial<Spec>} over
 * @returns {Partial<Spec>}
 */
export function laidOver(base, over) {
  const [marks, own] = [base.sensitive ?? [], marksBeyond(over.sensitive ?? [], base.sensitive ?? [])];
  const isOtherHider = over.hider && over.hider !== (base.hider ?? blankSpec().hider);
  const displaced = [
    ...(hasThresholds(over) ? ["min_support", "min_count"] : []),
    ...(isOtherHider ? ["options"] : []),
  ];
  return {
    ...omit(base, displaced),
    ...over,
    sensitive: [...marksBeyond(marks, own), ...own],
    ...(over.protect && { protect: union(base.protect ?? [], over.protect) }),
    ...(over.columns && { columns: mergedColumns(base.columns ?? {}, over.columns) }),
  };
}

/** @type {(spec: Partial<Spec>) => Spec} */
export const completed = (spec) => ({ ...blankSpec(), ...spec });

/**
 * The fewest fields that give `spec` when they are laid over `base`.
 * @param {Partial<Spec>} spec
 * @param {Partial<Spec>} base
 * @returns {Partial<Spec>}
 */
export function changesFrom(spec, base) {
  const [wanted, given] = [completed(spec), completed(base)];
  const names = /** @type {(keyof Spec)[]} */ (Object.keys(wanted));
  const changed = names.filter((name) => !same(wanted[name], given[name]));
  // One threshold means nothing without the other, nor do options without their hider.
  if (THRESHOLDS.some((name) => changed.includes(name))) changed.push(...THRESHOLDS);
  if (changed.includes("hider")) changed.push("options");
  const sensitive = marksBeyond(wanted.sensitive, given.sensitive);
  const protect = without(wanted.protect, given.protect);
  const columns = changedColumns(wanted.columns, given.columns);
  return {
    ...omit(pick(wanted, changed), ["sensitive", "protect", "columns"]),
    ...(!same(columns, {}) && { columns }),
    ...(sensitive.length > 0 && { sensitive }),
    ...(protect.length > 0 && { protect }),
  };
}
