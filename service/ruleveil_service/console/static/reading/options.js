// The reading options that the user has chosen, over those that were recognised.

import { omit, pick, without } from "../kit/json.js";

/** @import { Reading } from "../types.js" */

/** Once the user changes one of these, all are taken as they are shown. */
const SHAPE = /** @type {const} */ ([
  "layout",
  "header",
  "skip_rows",
  "transaction",
  "item",
  "other_columns",
  "item_separator",
  "item_field",
  "cells_per_item",
  "column_names",
]);
/** These give other cells, of which nothing has been recognised yet. */
export const OTHER_CELLS = ["sheet", "delimiter", "as_shown"];
/** These fit only the rows that they were set for. */
const MARGINS = ["skip_rows", "skip_footer", "skip_totals", "recognise", "bin_edges", "binning"];

export class ReadingOptions {
  /** @type {Set<string>} */
  #typed = new Set();

  /**
   * @param {Reading} chosen
   * @param {Reading} recognised
   */
  constructor(chosen, recognised) {
    this.chosen = chosen;
    this.recognised = omit(recognised, ["recognise"]);
  }

  get shown() {
    return { transaction: [], other_columns: [], ignore_items: [], ...this.recognised, ...this.chosen };
  }

  /** With recognition off, what was recognised before has to be spelt out. */
  get toSend() {
    const ignored = this.recognised.ignore_items ?? [];
    // Left to itself, the service would again ignore a word that only fills up rows.
    const bringsBack = without(ignored, this.chosen.ignore_items ?? ignored).length > 0;
    return this.chosen.recognise === false || bringsBack
      ? { ...omit(this.recognised, ["bin_edges", "binning"]), ...this.chosen, recognise: false }
      : this.chosen;
  }

  /**
   * @param {keyof Reading} name
   * @param {unknown} value Null leaves it to be recognised.
   */
  set(name, value) {
    this.#typed.add(name);
    const givesOtherCells = OTHER_CELLS.includes(name);
    const outdated = givesOtherCells ? MARGINS.filter((other) => !this.#typed.has(other)) : [];
    if (name === "bins") outdated.push("bin_edges", "binning");
    if (givesOtherCells) this.recognised = {};
    this.chosen = { ...omit(this.chosen, [name, ...outdated]), ...(value !== null && { [name]: value }) };
  }

  /** @param {Reading} columns The roles of the same columns, under the names that they now have. */
  rename(columns) {
    const chosen = /** @type {(keyof Reading)[]} */ (Object.keys(this.chosen));
    this.chosen = { ...this.chosen, ...pick(columns, chosen) };
    this.recognised = { ...this.recognised, ...columns };
  }

  /**
   * Takes back the choice of each column that the file lacks, and returns their names.
   * @param {Set<string>} present
   */
  dropAbsentColumns(present) {
    const { transaction = [], other_columns = [], item } = this.chosen;
    const absent = [...transaction, ...other_columns, ...(item ? [item] : [])].filter(
      (name) => !present.has(name),
    );
    if (!absent.length) return absent;
    this.chosen = {
      ...omit(this.chosen, item && !present.has(item) ? ["item", "item_separator", "item_field"] : []),
      transaction: without(transaction, absent),
      other_columns: without(other_columns, absent),
    };
    return absent;
  }

  /** @param {Reading} changes To the layout, the header or the columns. */
  reshape(changes) {
    this.chosen = { ...this.chosen, ...pick(this.shown, SHAPE), ...changes };
  }
}
