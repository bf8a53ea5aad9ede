// The columns that a recipient without a policy gets, unless the user chooses others.

import { get, nullIfGone } from "../kit/api.js";
import { pick, same } from "../kit/json.js";
import { columnOf, isTreated } from "./columns.js";

/** @import { ColumnSpec, ReadyDataset, Recipient, Schemas, Spec } from "../types.js" */

/**
 * `isFirst` is false if it repeats what the recipient's last file had.
 * @typedef {{ spec: Pick<Spec, "keep_columns" | "columns">, isFirst: boolean }} Proposal
 */

export const PROPOSED = /** @type {const} */ (["keep_columns", "columns"]);

const CLOCK = /\d:\d\d/;
const DATE = /^\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}\b/;

/**
 * @param {ReadyDataset} dataset
 * @param {Recipient} recipient
 * @returns {Promise<Proposal | null>}
 */
export async function proposalFor(dataset, recipient) {
  const [last] = (await get(`/v1/recipients/${recipient.id}/releases`, { limit: 1 })).data;
  const job = last && (await get(`/v1/jobs/${last.id}`).catch(nullIfGone));
  const spec = last ? asLastTime(dataset, job?.spec ?? {}) : forFirstFile(dataset);
  return spec && !same(spec, { keep_columns: [], columns: {} }) ? { spec, isFirst: !last } : null;
}

/**
 * Quantity, price and date, and a pseudonym for the order. An amount stands in for a price.
 * @param {ReadyDataset} dataset
 * @returns {Proposal["spec"]}
 */
function forFirstFile(dataset) {
  const { roles = [], other_columns, reading } = dataset.summary;
  const sound = roles.filter(
    ({ name, doubt, personal }) => other_columns.includes(name) && !doubt && !personal,
  );
  const money = sound.some(({ role }) => role === "price") ? "price" : "amount";
  const kept = sound.filter(({ role }) => ["quantity", money, "currency", "date"].includes(role));
  const key = roles.filter(({ name, role }) => role === "key" && reading.transaction.includes(name));
  const treatments = [...key, ...kept].map(({ name, role }) => [name, usualTreatment(dataset, name, role)]);
  return {
    keep_columns: kept.map(({ name }) => name),
    columns: Object.fromEntries(treatments.filter(([, treatment]) => !same(treatment, {}))),
  };
}

/**
 * A file that drops a treatment of the earlier ones is refused, so theirs go on. Null if they had none.
 * @param {ReadyDataset} dataset
 * @param {Partial<Spec>} last
 * @returns {Proposal["spec"] | null}
 */
function asLastTime({ summary }, { columns = {}, keep_columns = [] }) {
  const names = [...summary.columns, ...(summary.nested_columns ?? [])].filter((name) =>
    Object.hasOwn(columns, name),
  );
  if (!names.some((name) => isTreated(columnOf(columns, name)))) return null;
  return {
    keep_columns:
      keep_columns === "all" ? "all" : keep_columns.filter((name) => summary.other_columns.includes(name)),
    columns: pick(columns, names),
  };
}

/**
 * Ids go out as pseudonyms, and times as their day.
 * @param {ReadyDataset} dataset
 * @param {string} name
 * @param {Schemas["ColumnRole"]["role"] | undefined} role
 * @returns {ColumnSpec}
 */
export function usualTreatment(dataset, name, role) {
  if (role === "date")
    return firstCells(dataset, name)?.some((cell) => CLOCK.test(cell)) === false ? {} : { send: "day" };
  const isId =
    role === "key" ? !isTimeInKey(dataset, name) : ["customer", "store", "reference"].includes(role ?? "");
  return isId ? { send: "pseudonym" } : {};
}

/**
 * Whether the column is the date in a key such as customer and date.
 * @param {ReadyDataset} dataset
 * @param {string} name
 */
export const isTimeInKey = (dataset, name) =>
  dataset.summary.reading.transaction.length > 1 &&
  Boolean(firstCells(dataset, name)?.some((cell) => DATE.test(cell) || CLOCK.test(cell)));

/** @type {(dataset: ReadyDataset, name: string) => string[] | undefined} */
const firstCells = ({ first_rows, summary }, name) =>
  first_rows?.map((row) => row[summary.columns.indexOf(name)] ?? "");
