// The file's columns: which go out, what each is taken for, and the way to correct that.

import { check, scrolling, select, table } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { union, without } from "../kit/json.js";
import { keptColumns } from "./spec.js";
import { keeping } from "./views.js";

/** @import { Editor, Schemas, UpdateSpec } from "../types.js" */
/** @typedef {Schemas["ColumnRole"]} ColumnRole */

/** @type {Record<Exclude<ColumnRole["role"], "key" | "item">, string>} */
const ROLES = {
  date: "Date of the sale",
  customer: "Customer",
  store: "Store",
  currency: "Currency",
  order_detail: "Detail of the order",
  product_detail: "Detail of the product",
  quantity: "Quantity",
  price: "Price",
  amount: "Amount of the line",
  line_detail: "Detail of the line",
  line_id: "Id of the line",
  reference: "Reference",
  derived: "Worked out from the lines",
  unknown: "Unknown, so left out",
};
/** @type {[string, string][]} */
const DATE_ORDERS = [
  ["", "As the dates show"],
  ["dmy", "Day first"],
  ["mdy", "Month first"],
  ["ymd", "Year first"],
];

/**
 * @param {Editor} editor
 * @param {string[]} names Those that can be ticked. The fields of nested lines are listed too.
 * @param {UpdateSpec} update
 */
export function columnTable(editor, names, update) {
  const summary = editor.dataset?.summary;
  const nested = summary?.nested_columns ?? [];
  const kept = keptColumns(editor);

  /** @type {(name: string, changes: Record<string, string>) => void} */
  function correct(name, changes) {
    const given = Object.entries({ ...editor.spec.columns[name], ...changes }).filter(([, value]) => value);
    const others = Object.fromEntries(
      Object.entries(editor.spec.columns).filter(([other]) => other !== name),
    );
    update({ columns: given.length ? { ...others, [name]: Object.fromEntries(given) } : others });
  }

  /** @type {(name: string, label: string, choices: [string, string][], chosen: string, set: (value: string) => void) => HTMLElement} */
  function menu(name, label, choices, chosen, set) {
    /** @type {HTMLSelectElement} */
    const box = select(choices, chosen, { "aria-label": `${label} ${name}`, onchange: () => set(box.value) });
    return box;
  }

  /** @param {string} name */
  function row(name) {
    const found = summary?.roles?.find((column) => column.name === name);
    const given = editor.spec.columns[name];
    const role = given?.role ?? found?.role;
    const isNested = nested.includes(name);
    const box = check(name, isNested ? role !== "unknown" && !found?.doubt : kept.includes(name), (on) =>
      update(keeping(editor, on ? union(kept, [name]) : without(kept, [name]))),
    );
    if (isNested || editor.spec.keep_columns === "all")
      box.querySelector("input")?.setAttribute("disabled", "");
    const menus = role && [
      menu(name, "Role of", Object.entries(ROLES), role, (value) =>
        correct(name, { role: value === found?.role ? "" : value }),
      ),
      role === "date" &&
        menu(name, "Order of", DATE_ORDERS, given?.date_order ?? "", (date_order) =>
          correct(name, { date_order }),
        ),
    ];
    const said = given?.role ? "You corrected its role. The copy is still checked." : remark(found);
    return [[box, said && h("small", said)], h("div.row", menus)];
  }

  const rows = [...names, ...nested].map(row);
  return scrolling("Columns", table(["Column", "Role"], rows, ".roles"));
}

/** @param {ColumnRole | undefined} column */
function remark(column) {
  if (column?.doubt) return `It ${column.doubt}.`;
  if (column?.formula) return `Worked out again: ${column.formula}.`;
  return column?.personal ? "It looks like the names or addresses of people." : "";
}
