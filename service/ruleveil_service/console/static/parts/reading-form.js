// Reads a dataset's file again, with a layout and columns chosen over a preview of its rows.

import { follow, get, post, Problem, remove } from "../kit/api.js";
import { field, input, select } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { handling, notice } from "../kit/feedback.js";
import { bounds, defaults, fieldSchema } from "../kit/schema.js";
import { columnChooser, renamedColumns } from "./column-chooser.js";
import { stepPath } from "./steps.js";

/** @import { Layout, Reading, ReadingContext, Summary } from "../types.js" */

/**
 * @typedef {object} Detail A reading option under "More options".
 * @property {string} label
 * @property {[string, string][]} [choices]
 * @property {boolean} [isNumber]
 * @property {boolean} [isList]
 * @property {string} [placeholder]
 */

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

const AUTOMATIC = "Automatic";
/** @type {[string, string][]} */
const SEPARATORS = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar"],
  [" ", "Space"],
];
/** @type {[string, string][]} */
const BLANK_KEYS = [
  ["refuse", "Stop and tell me"],
  ["skip", "Leave them out"],
  ["previous", "Join the row above"],
];
/** @type {Record<string, Detail>} */
const DETAILS = {
  skip_rows: { label: "Title rows to skip", isNumber: true },
  skip_footer: { label: "Total rows to skip", isNumber: true },
  delimiter: { label: "Column separator", choices: [...SEPARATORS, [":", "Colon"]] },
  item_separator: {
    label: "Separator within a cell",
    choices: [
      ...SEPARATORS,
      ["+", "Plus"],
      ["/", "Slash"],
      ["\n", "Line break"],
      ["[", "A list in brackets"],
      ["{", "Items with their quantities"],
      ["numpy", "A NumPy array"],
      ["r-vector", "An R vector"],
    ],
  },
  quantities: {
    label: "Quantities in names",
    choices: ["none", "2 x tea", "2 tea", "tea x2", "tea=2", "tea (2)", "mixed"].map((style) => [
      style,
      style,
    ]),
  },
  item_field: { label: "Field that names a line item" },
  blank_keys: { label: "Rows with no id", choices: BLANK_KEYS },
  ignore_items: { label: "Items to ignore", placeholder: "Such as POST, BAG", isList: true },
  sheet: { label: "Worksheet" },
  as_shown: {
    label: "Hidden rows and columns",
    choices: [
      ["true", "Leave them out"],
      ["false", "Read and release them"],
    ],
  },
  decimal: {
    label: "Decimal mark",
    choices: [
      [".", "Point, as in 1,234.5"],
      [",", "Comma, as in 1.234,5"],
    ],
  },
  encoding: { label: "Text encoding" },
  bins: { label: "Ranges for a number column", isNumber: true },
};
/** @type {Record<string, string>} */
const LABELS = {
  layout: "Layout",
  header: "First row",
  transaction: "Transaction id",
  item: "Item",
  other_columns: "Other",
};
/** @type {[string | boolean, string][]} */
const FIRST_ROW = [
  ["", "Choose…"],
  [true, "Names the columns"],
  [false, "Is data"],
];

// These options give other cells, so whatever was chosen for the old ones is forgotten.
const SPLITTERS = ["delimiter", "sheet", "as_shown", "encoding"];
const undecided = () =>
  defaults("ReadOptions", [
    "layout",
    "header",
    "transaction",
    "item",
    "item_separator",
    "item_field",
    "cells_per_item",
    "other_columns",
    "bin_edges",
    "recognise",
  ]);

/** @param {ReadingContext} context */
export function readingForm({ dataset, signal }) {
  /** @type {Reading} */
  const options = { ...undecided(), ...dataset.summary?.reading, recognise: true };
  const [problem, shape, columns] = [h("div", { tabindex: -1 }), h("div.stack"), h("div")];
  const details = h("details", h("summary", "More options"));
  let rows = dataset.first_rows ?? headerOnly(dataset.summary);

  /** @param {Partial<Reading>} changes */
  function change(changes) {
    const before = { ...options };
    Object.assign(options, changes);
    if (SPLITTERS.some((name) => name in changes)) {
      Object.assign(options, undecided());
      return showRows(null);
    }
    Object.assign(options, renamedColumns(rows, before, options));
    fill(columns, columnChooser(rows, options));
  }

  /** @param {string[][] | null} newRows */
  function showRows(newRows) {
    rows = newRows;
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => change({ header: FIRST_ROW[target.selectedIndex][0] === true });
    const firstRow = field("First row", select(FIRST_ROW, options.header, { required: true, onchange }));
    fill(shape, rows && [layoutChooser(options.layout, change), h("div.row", firstRow)]);
    details.open ||= !rows;
    change({});
  }

  /** @param {Problem} error */
  function showProblem(error) {
    // The message names options as the API does, and they are shown as this form does.
    const parts = error.message.replace(/`layout` (long|basket|onehot|table)/g, "`$1`").split("`");
    /** @param {string} name */
    const label = (name) => h("b", DETAILS[name]?.label ?? LAYOUTS[name]?.name ?? LABELS[name] ?? name);
    const title =
      error.code === "ambiguous_file"
        ? "This file can be read in more than one way"
        : "The file could not be read";
    fill(
      problem,
      notice(
        "warn",
        title,
        h(
          "p",
          parts.map((part, index) => (index % 2 ? label(part) : part)),
        ),
      ),
    );
    details.open ||= parts.some((part) => Object.hasOwn(DETAILS, part));
  }

  async function readAgain() {
    const started = await post(`/v1/datasets/${dataset.id}/readings`, undefined, { query: options });
    const attempt = await follow(`/v1/datasets/${started.id}`, signal);
    if (attempt.error) {
      await remove(`/v1/datasets/${attempt.id}`);
      showRows(attempt.first_rows ?? rows);
      showProblem(new Problem(attempt.error));
      return problem.focus();
    }
    const isUnused = !(await get("/v1/jobs", { dataset: dataset.id, limit: 1 })).total;
    if (isUnused) await remove(`/v1/datasets/${dataset.id}`);
    go(stepPath(attempt));
  }

  details.append(
    h(
      "div.fields",
      /** @type {(keyof Reading)[]} */ (Object.keys(DETAILS)).map((name) =>
        detailField(name, options, change),
      ),
    ),
  );
  showRows(rows);
  if (dataset.error) showProblem(new Problem(dataset.error));
  const submit = h("div", h("button.primary", "Read it this way"));
  return h("form.stack", { onsubmit: handling(readAgain) }, problem, shape, columns, details, submit);
}

/**
 * A large workbook comes without its first rows, but the names of its columns are known.
 * @param {Summary | null} summary
 * @returns {string[][] | null}
 */
const headerOnly = (summary) =>
  summary && [...Array(summary.reading.skip_rows ?? 0).fill([]), summary.columns];

/**
 * @param {Reading["layout"]} chosen
 * @param {(changes: Partial<Reading>) => void} change
 */
function layoutChooser(chosen, change) {
  /** @param {Layout} layout */
  const card = (layout) => {
    const { name, hint, example } = LAYOUTS[layout];
    const onchange = () =>
      change({ layout, item: null, item_separator: null, cells_per_item: null, bin_edges: [] });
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

/**
 * @param {keyof Reading} name
 * @param {Reading} options
 * @param {(changes: Partial<Reading>) => void} change
 */
function detailField(name, options, change) {
  const { label, choices, isNumber, isList, placeholder = AUTOMATIC } = DETAILS[name];
  const value = [options[name] ?? []].flat().join(", ");
  /** @param {string} text */
  const parse = (text) =>
    isList
      ? text
          .split(",")
          .map((part) => part.trim())
          .filter(Boolean)
      : text || null;
  /** @param {{ target: { value: string } }} event */
  const onchange = ({ target }) => change({ [name]: parse(target.value) });
  const control = choices
    ? select([["", placeholder], ...choices], value, { onchange })
    : input(value, {
        placeholder,
        onchange,
        ...(isNumber && numberAttributes(name)),
      });
  return field(label, control);
}

/** @param {keyof Reading} name */
function numberAttributes(name) {
  const placeholder = fieldSchema("ReadOptions", name).default ?? AUTOMATIC;
  return { type: "number", placeholder, ...bounds("ReadOptions", name) };
}
