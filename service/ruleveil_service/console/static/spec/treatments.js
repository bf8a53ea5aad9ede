// The ways in which a column can go out, and their names.

import { selectorInWords } from "../kit/format.js";
import { TIME_STEPS } from "./columns.js";
import { isTimeInKey } from "./proposal.js";

/** @import { ColumnSpec, ReadyDataset, Schemas } from "../types.js" */

/**
 * A value of `send`, or the field that limits a blank to some products. Empty for no treatment.
 * @typedef {NonNullable<ColumnSpec["send"]> | "for" | "except" | ""} Way
 */

/** @type {Record<Way, string>} */
export const WAYS = {
  "": "As it is",
  as_is: "As it is from now on",
  pseudonym: "As a pseudonym",
  hour: "As its hour",
  day: "As its day",
  week: "As its week",
  blank: "Blank",
  for: "Blank for some products",
  except: "Blank except for some products",
};

/** @type {(column: ColumnSpec) => Way} */
export const wayOf = (column) => (column.for ? "for" : column.except ? "except" : (column.send ?? ""));

/** @param {ColumnSpec} column */
export function treatmentInWords(column) {
  const products = column.for ?? column.except;
  const words = WAYS[wayOf(column)].toLowerCase();
  if (products) return words.replace("some products", () => selectorInWords(products));
  return column.refers_to ? `${words} of the ${column.refers_to}` : words;
}

/**
 * The treatments that suit a column. The service has the last word, since it sees the values.
 * @param {ReadyDataset | null} dataset
 * @param {string} name
 * @param {Schemas["ColumnRole"]["role"] | undefined} role
 * @returns {Way[]}
 */
export function waysFor(dataset, name, role) {
  /** @type {Way[]} */
  const blanks = ["blank", "for", "except"];
  if (dataset?.summary.nested_columns?.includes(name)) return blanks;
  switch (role) {
    case "item":
      return [];
    case "key":
      return ["pseudonym", ...(dataset && isTimeInKey(dataset, name) ? TIME_STEPS : [])];
    case "date":
      return [...TIME_STEPS, "blank"];
    case "customer":
    case "store":
    case "line_id":
      return ["pseudonym", "blank"];
    case "currency":
      return ["blank"];
    case "quantity":
    case "price":
    case "amount":
    case "derived":
      return blanks;
    case "order_detail":
      return ["pseudonym", ...TIME_STEPS, "blank"];
    case "product_detail":
    case "reference":
      return ["pseudonym", ...blanks];
    default:
      return ["pseudonym", ...TIME_STEPS, ...blanks];
  }
}

/**
 * How the service says that a column will go out. Empty if as it is.
 * @param {Schemas["SentAs"] | null | undefined} sent
 */
export function sentAsInWords(sent) {
  if (!sent) return "";
  const way = WAYS[sent.partly ? "for" : sent.send].toLowerCase();
  return sent.because_of ? `${way}, since it would give back ${sent.because_of}` : way;
}
