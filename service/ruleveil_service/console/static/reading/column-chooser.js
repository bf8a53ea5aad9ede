// The file's first rows, with a menu over each column that says what it holds.

import { button, input, scrolling, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { number } from "../kit/format.js";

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
const PAGE = 30;

/**
 * As the service spells them.
 * @param {Rows} rows
 * @param {Reading} options
 */
export function columnNames(rows, options) {
  const shown = (rows ?? []).slice(options.skip_rows ?? 0);
  const titles = (options.header && shown[0]) || [];
  /** @type {Set<string>} */
  const names = new Set();
  for (let column = 0; column < Math.max(...shown.map((row) => row.length)); column++) {
    const stem = options.column_names?.[column] || titles[column]?.trim() || `${column + 1}`;
    let name = stem;
    for (let copy = 2; names.has(name); copy++) name = `${stem} (${copy})`;
    names.add(name);
  }
  return [...names];
}

/**
 * @param {Reading} options
 * @param {string[]} before
 * @param {string[]} after
 * @returns {Reading}
 */
export function renamedColumns({ layout, transaction = [], other_columns = [], item }, before, after) {
  /** @param {string} name */
  const renamed = (name) => after[before.indexOf(name)] ?? name;
  return {
    transaction: transaction.map(renamed),
    other_columns: layout === "long" ? [] : other_columns.map(renamed),
    item: item && renamed(item),
  };
}

/**
 * @param {Reading} options
 * @param {string} name
 */
const roleOf = (options, name) =>
  /** @type {const} */ (["transaction", "item", "other_columns"]).find((role) =>
    [options[role]].flat().includes(name),
  ) ?? "";

/**
 * The changes that give a column this role.
 * @param {Reading} options
 * @param {string} name
 * @param {string} role
 * @returns {Reading}
 */
function assigning(options, name, role) {
  /** @param {"transaction" | "other_columns"} list */
  const members = (list) => [
    ...(options[list] ?? []).filter((other) => other !== name),
    ...(list === role ? [name] : []),
  ];
  const item = role === "item" ? name : options.item === name ? null : options.item;
  return {
    transaction: members("transaction"),
    other_columns: members("other_columns"),
    item,
    ...(item !== options.item && { item_separator: null, item_field: null }),
    // Left to itself, the service might again take this column for an id.
    ...(!role && options.layout !== "long" && { recognise: false }),
  };
}

/**
 * @param {Rows} rows
 * @param {() => Reading} options
 * @param {(changes: Reading) => void} change
 */
export function columnChooser(rows, options, change) {
  const { layout, skip_rows, header } = options();
  const columns = columnNames(rows, options()).map((name, place) => ({ name, place }));
  if (!rows || !columns.length) return null;
  const data = rows.slice((skip_rows ?? 0) + Number(Boolean(header))).slice(0, 6);
  const [table, range] = [h("table.rows"), h("small", { role: "status" })];
  const search = input("", { type: "search", placeholder: "Find a column", "aria-label": "Find a column" });
  let first = 0;

  /** @param {number} start */
  function draw(start) {
    const found = columns.filter(({ name }) =>
      name.toLowerCase().includes(search.value.trim().toLowerCase()),
    );
    if (start > 0 && start >= found.length) return;
    first = Math.max(0, start);
    const shown = found.slice(first, first + PAGE);
    /** @type {(name: string, roles: [Role, string][]) => HTMLSelectElement} */
    const menu = (name, roles) =>
      select(roles, roleOf(options(), name), {
        "aria-label": `Column ${name}`,
        onchange: ({ target }) => {
          change(assigning(options(), name, target.value));
          menus.forEach((menu, index) => (menu.value = roleOf(options(), shown[index].name)));
        },
      });
    const menus = layout ? shown.map(({ name }) => menu(name, ROLES[layout])) : [];
    fill(
      table,
      h(
        "thead",
        h(
          "tr",
          shown.map(({ name }, index) => h("th", menus[index], h("div", name))),
        ),
      ),
      h(
        "tbody",
        data.map((row) =>
          h(
            "tr",
            shown.map(({ place }) => h("td", row[place])),
          ),
        ),
      ),
    );
    fill(
      range,
      shown.length
        ? `${number(first + 1)}–${number(first + shown.length)} of ${number(found.length)} columns`
        : "No such column",
    );
  }

  search.oninput = () => draw(0);
  search.onkeydown = ({ key }) => key !== "Enter"; // It would send the form.
  draw(0);
  const turns = [
    button("Earlier columns", () => draw(first - PAGE)),
    button("Later columns", () => draw(first + PAGE)),
  ];
  return h(
    "fieldset.stack",
    h("legend", layout ? "What each column holds" : "The first rows"),
    columns.length > PAGE && h("div.row", search, turns, range),
    scrolling("First rows", table),
  );
}
