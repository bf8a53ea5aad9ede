// The file's first rows, with a menu over each column that says what it holds.

import { scrolling, select } from "../kit/controls.js";
import { h } from "../kit/dom.js";

/** @import { Layout, Reading } from "../types.js" */

/** @typedef {"" | "transaction" | "item" | "other_columns"} Role */
/** @typedef {string[][] | null} Rows */

/** @type {[Role, string]} */
const KEY = ["transaction", "Transaction id"];
/** @type {[Role, string]} */
const OTHER = ["other_columns", "Other"];
/** @type {Record<Layout, [Role, string][]>} */
const ROLES = {
  long: [["", "Other"], KEY, ["item", "Item"]],
  basket: [["", "An item"], ["item", "All the items"], KEY, OTHER],
  onehot: [["", "An item"], KEY, OTHER],
  table: [["", "An attribute"], KEY, OTHER],
};
const ROLES_OF_MANY = /** @type {const} */ (["transaction", "other_columns"]);

/**
 * The columns' names, as the service spells them, and the rows of data.
 * @param {Rows} rows
 * @param {Reading} options
 */
function split(rows, options) {
  const data = (rows ?? []).slice(options.skip_rows ?? 0);
  const titles = (options.header && data.shift()) || [];
  /** @type {string[]} */
  const names = [];
  for (let column = 0; column < Math.max(titles.length, ...data.map((row) => row.length)); column++) {
    const stem = options.column_names?.[column] || titles[column]?.trim() || `${column + 1}`;
    let name = stem;
    for (let copy = 2; names.includes(name); copy++) name = `${stem} (${copy})`;
    names.push(name);
  }
  return { names, data };
}

/**
 * The columns' roles after a change of options, since another header gives them other names.
 * @param {Rows} rows
 * @param {Reading} before
 * @param {Reading} options
 */
export function renamedColumns(rows, before, options) {
  const [old, { names }] = [split(rows, before).names, split(rows, options)];
  /** @param {string} name */
  const renamed = (name) => names[old.indexOf(name)] ?? name;
  return {
    transaction: options.transaction.map(renamed),
    other_columns: options.layout === "long" ? [] : options.other_columns.map(renamed),
    item: options.item && renamed(options.item),
  };
}

/**
 * The menus write their choices into `options`.
 * @param {Rows} rows
 * @param {Reading} options
 */
export function columnChooser(rows, options) {
  const { names, data } = split(rows, options);
  if (!names.length) return null;
  /** @param {string} name */
  const roleOf = (name) =>
    /** @type {const} */ (["transaction", "item", "other_columns"]).find((role) =>
      [options[role]].flat().includes(name),
    ) ?? "";

  /**
   * @param {string} name
   * @param {string} role
   */
  function assign(name, role) {
    for (const list of ROLES_OF_MANY) {
      options[list] = [...options[list].filter((other) => other !== name), ...(list === role ? [name] : [])];
    }
    if (role === "item" || options.item === name) options.item = role === "item" ? name : null;
    if (!options.item) options.item_separator = null;
    // Left to itself, the service might again take this column for an id.
    if (!role && options.layout !== "long") options.recognise = false;
    menus.forEach((menu, column) => (menu.value = roleOf(names[column])));
  }

  /**
   * @param {string} name
   * @param {Layout} layout
   */
  const menu = (name, layout) =>
    select(ROLES[layout], roleOf(name), {
      "aria-label": `Column ${name}`,
      onchange: ({ target }) => assign(name, target.value),
    });
  const { layout } = options;
  const menus = layout ? names.map((name) => menu(name, layout)) : [];
  const head = h(
    "thead",
    h(
      "tr",
      names.map((name, column) => h("th", menus[column], h("div", name))),
    ),
  );
  const body = h(
    "tbody",
    data.slice(0, 6).map((row) =>
      h(
        "tr",
        names.map((_, column) => h("td", row[column])),
      ),
    ),
  );
  return h(
    "fieldset",
    h("legend", options.layout ? "What each column holds" : "The first rows"),
    scrolling("First rows", h("table.rows", head, body)),
  );
}
