// A spec's `columns`: how a job's are laid over its policy's, and which of them the policy allows.

import { omit, pick, same } from "../kit/json.js";

/** @import { ColumnSpec, Spec } from "../types.js" */

export const TIME_STEPS = /** @type {const} */ (["hour", "day", "week"]);
const DETAILS = /** @type {const} */ (["for", "except", "refers_to"]);
export const TREATMENT_FIELDS = /** @type {const} */ (["send", ...DETAILS]);

/** @type {(column: ColumnSpec) => ColumnSpec} */
export const withoutNulls = (column) =>
  Object.fromEntries(Object.entries(column).filter(([, value]) => value != null));

/**
 * A column may be called `constructor`.
 * @type {(columns: Spec["columns"] | undefined, name: string) => ColumnSpec}
 */
export const columnOf = (columns = {}, name) =>
  Object.hasOwn(columns, name) ? withoutNulls(columns[name]) : {};

/** @type {(column: ColumnSpec) => ColumnSpec} */
export const treatmentOf = (column) => pick(column, TREATMENT_FIELDS);

/** @param {ColumnSpec} column */
export const isTreated = ({ send }) => Boolean(send) && send !== "as_is";

/**
 * The columns with this one in place of its namesake. One that says nothing is left out.
 * @param {Spec["columns"]} columns
 * @param {string} name
 * @param {ColumnSpec} column
 * @returns {Spec["columns"]}
 */
export function withColumn(columns, name, column) {
  const entries = Object.entries({ ...columns, [name]: withoutNulls(column) });
  return Object.fromEntries(entries.filter(([other, own]) => other !== name || !same(own, {})));
}

/**
 * As `merge_specs` does it: column by column and field by field. Another treatment does not inherit the
 * details of the earlier one, and a null undoes nothing.
 * @param {Spec["columns"]} earlier
 * @param {Spec["columns"]} later
 * @returns {Spec["columns"]}
 */
export function mergedColumns(earlier, later) {
  const merged = Object.keys(later).map((name) => {
    const was = columnOf(earlier, name);
    const now = columnOf(later, name);
    const isRestated = now.send && (now.send === "blank" || now.send !== was.send);
    return [name, { ...omit(was, isRestated ? DETAILS : []), ...now }];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

/**
 * The fewest fields that give `wanted` when they are laid over `base`. What `wanted` lacks stays as it is.
 * @param {Spec["columns"]} wanted
 * @param {Spec["columns"]} base
 * @returns {Spec["columns"]}
 */
export function changedColumns(wanted, base) {
  const changes = Object.keys(wanted).flatMap((name) => {
    const was = columnOf(base, name);
    const now = columnOf(wanted, name);
    const kept = /** @type {const} */ (["role", "date_order"]).filter((field) => now[field] === was[field]);
    const change = omit(now, [
      ...kept,
      ...(same(treatmentOf(now), treatmentOf(was)) ? TREATMENT_FIELDS : []),
    ]);
    return same(change, {}) ? [] : [[name, change]];
  });
  return Object.fromEntries(changes);
}

/**
 * Whether a job may treat a column as `now` under a policy that treats it as `was`.
 * @param {ColumnSpec} was
 * @param {ColumnSpec} now
 */
export function sendsNoMore(was, now) {
  if (now.refers_to && now.refers_to !== was.refers_to) return false;
  if (now.send === "blank" && !now.for && !now.except) return true;
  if (!isTreated(was)) return now.send !== "as_is" || was.send === "as_is";
  const [before, after] = [was, now].map(({ send }) => TIME_STEPS.findIndex((step) => step === send));
  return before >= 0 && after >= 0 ? after >= before : same(treatmentOf(was), treatmentOf(now));
}

/**
 * Whether a job may say `now` of a column under a policy that says `was`. A role can send a column that would
 * be left out, so a job may give none but `unknown`.
 * @param {ColumnSpec} was
 * @param {ColumnSpec} now
 */
export const vouchesForNoMore = (was, now) =>
  [was.role, "unknown"].includes(now.role) &&
  [undefined, now.date_order].includes(was.date_order) &&
  sendsNoMore(was, now);
