// Reads a file again, with a layout and columns chosen over its first rows.

import { button, field, select, setPending } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { allApplied, handling, notice } from "../kit/feedback.js";
import { listed, sentence } from "../kit/format.js";
import { same } from "../kit/json.js";
import { itemPicker } from "../parts/item-picker.js";
import { columnChooser, columnNames, renamedColumns } from "./column-chooser.js";
import { detailFields, DETAILS } from "./detail-fields.js";
import { OTHER_CELLS, ReadingOptions } from "./options.js";
import { isReady, readAgain } from "./readings.js";

/** @import { Context, Dataset, Layout, Reading, Readings, Schemas } from "../types.js" */

/** @type {Record<string, { name: string, hint: string, example: string }>} */
export const LAYOUTS = {
  long: { name: "Order lines", hint: "A row for each item of an order", example: "1001, tea\n1001, jam" },
  basket: { name: "Baskets", hint: "A row lists all that was bought", example: "tea, jam, milk\nbread, tea" },
  onehot: { name: "A yes/no grid", hint: "A column for each item", example: "tea, jam\n1,   0" },
  table: {
    name: "A table of attributes",
    hint: "A row for each person or case",
    example: "age, town\n34,  Leeds",
  },
};

/** @type {Record<string, string>} */
const LABELS = {
  ...Object.fromEntries(Object.entries(LAYOUTS).map(([layout, { name }]) => [layout, name])),
  ...Object.fromEntries(Object.entries(DETAILS).map(([name, { label }]) => [name, label])),
  layout: "Layout",
  header: "First row",
  transaction: "Transaction id",
  item: "Item",
  other_columns: "Other",
  ignore_items: "Items to ignore",
};
/** @type {[string | boolean, string][]} */
const FIRST_ROW = [
  ["", "Choose…"],
  [true, "Names the columns"],
  [false, "Is data"],
];
const OTHER_ROWS =
  "This gives other rows, so any title and total rows will be looked for afresh. The columns that you chose are kept, if those rows have them. Read the file to see its rows.";
const IGNORING =
  "An ignored item, such as postage, is not looked at and cannot be a secret. Its rows still go out in the copy, unchanged.";

/**
 * @param {Context} context
 * @param {Readings} readings
 * @param {(() => unknown) | null} onCancel
 */
export function readingForm(context, { current, attempt }, onCancel) {
  const last = attempt ?? current;
  const hasSameCells = OTHER_CELLS.every((name) => same(option(last, name), option(current, name)));
  const options = new ReadingOptions(last.options, (hasSameCells && current.summary?.reading) || {});
  const [form, shape, columns, fields] = [
    h("form.stack", { tabindex: -1 }),
    h("div.stack"),
    h("div"),
    h("div.fields"),
  ];
  /** @type {string[][] | null} */
  let rows = last.first_rows ?? (hasSameCells ? rowsOf(current) : null);
  const isRespelled =
    !same(option(last, "encoding"), option(current, "encoding")) && respell(options, rowsOf(current), rows);
  // Which row names the columns may not be known yet, so a name in any of them counts.
  const present = [...columnNames(rows, options.shown), ...(rows ?? []).flat().map((cell) => cell.trim())];
  const absent = last.error && rows ? options.dropAbsentColumns(new Set(present)) : [];

  /**
   * Another header gives the columns other names, and each keeps its role.
   * @param {() => unknown} change
   */
  function keepingRoles(change) {
    const before = columnNames(rows, options.shown);
    change();
    options.rename(renamedColumns(options.shown, before, columnNames(rows, options.shown)));
    if (onCancel)
      setPending(form, "The correction has not been applied. Choose “Read it this way”, or cancel it.");
  }

  /** @param {Reading} changes */
  function reshape(changes) {
    keepingRoles(() => options.reshape(changes));
    if ("layout" in changes) drawFields();
    if ("layout" in changes || "header" in changes) drawColumns();
  }

  /**
   * @param {keyof Reading} name
   * @param {unknown} value
   */
  function set(name, value) {
    if (OTHER_CELLS.includes(name)) rows = null;
    keepingRoles(() => options.set(name, value));
    if (name === "skip_rows" || !rows) drawColumns();
    if (!OTHER_CELLS.includes(name)) return;
    fill(shape, h("p.notice.warn", { role: "status" }, OTHER_ROWS));
    drawFields(name);
  }

  const drawColumns = () =>
    fill(
      columns,
      columnChooser(rows, () => options.shown, reshape),
    );

  function drawShape() {
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => reshape({ header: FIRST_ROW[target.selectedIndex][0] === true });
    const firstRow = field(
      "First row",
      select(FIRST_ROW, options.shown.header, { required: true, onchange }),
    );
    fill(shape, rows && [layoutChooser(options.shown.layout, reshape), h("div.row", firstRow)]);
  }

  /** @param {string} [focused] */
  function drawFields(focused) {
    fill(fields, detailFields(options, last.sheets, set));
    /** @type {HTMLElement | null} */ (fields.querySelector(`[name=${focused}]`))?.focus();
  }

  const ignoring = itemPicker(
    { dataset: isReady(current) ? current : null, signal: context.signal },
    "Items to ignore",
    options.shown.ignore_items,
    (items) => set("ignore_items", items),
  );
  const isOpen = !rows || Object.keys(DETAILS).some((name) => last.error?.detail.includes(`\`${name}\``));
  const details = h(
    "details",
    { open: isOpen },
    h("summary", "More options"),
    h("div.stack", fields, ignoring, h("small", IGNORING)),
  );
  drawShape();
  drawColumns();
  drawFields();
  form.onsubmit = handling(() => allApplied(form) && readAgain(context, last, options.toSend));
  const problem = isRespelled
    ? notice(
        "warn",
        "The columns have other names in this encoding",
        h("p", "Your choices are kept. Check them, and read the file again."),
      )
    : last.error && problemNotice(last.error);
  const actions = h(
    "div.row",
    h("button.primary", "Read it this way"),
    onCancel && button("Cancel", onCancel),
  );
  const dropped =
    absent.length > 0 &&
    h(
      "p.notice.warn",
      `No longer chosen, since these rows have no such column: ${listed(absent)}. Choose the columns below.`,
    );
  return fill(form, problem, dropped, shape, columns, details, actions);
}

/** @type {(dataset: Dataset, name: string) => unknown} */
const option = ({ options }, name) => options[/** @type {keyof Reading} */ (name)];

/**
 * A file in parts may come without its first rows, but the names of its columns are known.
 * @param {Dataset} dataset
 * @returns {string[][] | null}
 */
const rowsOf = ({ first_rows, summary }) =>
  first_rows ?? (summary && [...Array(summary.reading.skip_rows ?? 0).fill([]), summary.columns]);

/**
 * Another encoding spells the header otherwise. Returns whether any chosen column had to be renamed.
 * @param {ReadingOptions} options
 * @param {string[][] | null} oldRows
 * @param {string[][] | null} rows
 */
function respell(options, oldRows, rows) {
  const [before, after] = [oldRows, rows].map((some) => columnNames(some, options.shown));
  const renamed = renamedColumns(options.shown, before, after);
  const { chosen } = options;
  options.rename(renamed);
  return !same(chosen, options.chosen);
}

/**
 * The message names options as the API does, and they are shown as this form does.
 * @param {Schemas["Problem"]} error
 */
function problemNotice({ code, detail }) {
  const parts = sentence(detail)
    .replace(/`layout` (long|basket|onehot|table)/g, "`$1`")
    .split("`");
  const words = parts.map((part, index) =>
    index % 2 ? h("b", LABELS[part] ?? part.replaceAll("_", " ")) : part,
  );
  const title =
    code === "ambiguous_file" ? "This file can be read in more than one way" : "The file could not be read";
  return notice("warn", title, h("p", words));
}

/**
 * @param {Reading["layout"]} chosen
 * @param {(changes: Reading) => void} reshape
 */
function layoutChooser(chosen, reshape) {
  /** @param {Layout} layout */
  const card = (layout) => {
    const { name, hint, example } = LAYOUTS[layout];
    const onchange = () =>
      reshape({
        layout,
        item: null,
        item_separator: null,
        item_field: null,
        cells_per_item: null,
        bin_edges: [],
      });
    const radio = h("input", { type: "radio", name: "layout", checked: layout === chosen, onchange });
    return h(
      "label.choice",
      h("b", radio, name),
      h("small", hint),
      h("code", { "aria-hidden": "true" }, example),
    );
  };
  return h(
    "fieldset",
    h("legend", "Layout"),
    h("div.fields", /** @type {Layout[]} */ (Object.keys(LAYOUTS)).map(card)),
  );
}
