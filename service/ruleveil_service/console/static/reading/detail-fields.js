// The reading options that few files need. A field that is left blank shows what was recognised.

import { asChoices, field, input, numberInput, select } from "../kit/controls.js";
import { bounds, fieldSchema } from "../kit/schema.js";

/** @import { Reading } from "../types.js" */
/** @import { ReadingOptions } from "./options.js" */

/** @typedef {{ label: string, choices?: [string | boolean, string][], isNumber?: boolean }} Detail */

/** @type {[string, string][]} */
const SEPARATORS = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar"],
  [" ", "Space"],
];
/** @type {Partial<Record<keyof Reading, Detail>>} */
export const DETAILS = {
  sheet: { label: "Worksheet" },
  as_shown: {
    label: "Hidden rows and columns",
    choices: [
      [true, "Leave them out"],
      [false, "Read and release them"],
    ],
  },
  encoding: { label: "Text encoding" },
  delimiter: { label: "Column separator", choices: [...SEPARATORS, [":", "Colon"]] },
  skip_rows: { label: "Title rows to skip", isNumber: true },
  skip_footer: { label: "Total rows to skip", isNumber: true },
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
    choices: asChoices(["none", "2 x tea", "2 tea", "tea x2", "tea=2", "tea (2)", "mixed"]),
  },
  cells_per_item: { label: "Cells for each item", isNumber: true },
  item_field: { label: "Field that names a line item" },
  row_names: {
    label: "First cells that have no title",
    choices: [
      ["numbers", "Row numbers, as from R"],
      ["key", "The transaction ids"],
      ["none", "There are none"],
    ],
  },
  blank_keys: {
    label: "Rows with no id",
    choices: [
      ["refuse", "Stop and tell me"],
      ["skip", "Leave them out"],
      ["previous", "Join the row above"],
    ],
  },
  decimal: {
    label: "Decimal mark",
    choices: [
      [".", "Point, as in 1,234.5"],
      [",", "Comma, as in 1.234,5"],
    ],
  },
  bins: { label: "Ranges for a number column", isNumber: true },
};

/**
 * Leaves out the options that would have no effect on this file.
 * @param {ReadingOptions} options
 * @param {string[]} sheets
 * @param {(name: keyof Reading, value: unknown) => void} set
 */
export function detailFields(options, sheets, set) {
  const { layout } = options.shown;
  const idle = [
    ...(sheets.length
      ? ["encoding", "delimiter", "row_names"]
      : options.recognised.container
        ? ["sheet", "as_shown"]
        : []),
    ...(layout && layout !== "table" ? ["bins", "decimal"] : []),
  ];
  const details = {
    ...DETAILS,
    ...(sheets.length > 0 && { sheet: { label: "Worksheet", choices: asChoices(sheets) } }),
  };
  return /** @type {[keyof Reading, Detail][]} */ (Object.entries(details))
    .filter(([name]) => !idle.includes(name))
    .map(([name, detail]) =>
      field(
        detail.label,
        control(name, detail, options, (value) => set(name, value)),
      ),
    );
}

/**
 * @param {keyof Reading} name
 * @param {Detail} detail
 * @param {ReadingOptions} options
 * @param {(value: unknown) => void} set
 */
function control(name, { choices, isNumber }, { chosen, recognised }, set) {
  const value = /** @type {any} */ (chosen[name] ?? null);
  const found = (value === null && recognised[name]) || fieldSchema("ReadOptions", name).default;
  const inWords = choices?.find(([choice]) => choice === found)?.[1] ?? found;
  const placeholder = inWords ? `Automatic: ${inWords}` : "Automatic";
  if (isNumber)
    return numberInput(value, { name, placeholder, step: 1, ...bounds("ReadOptions", name) }, set);
  if (!choices) {
    const box = input(value, { name, placeholder });
    box.oninput = () => set(box.value.trim() || null);
    return box;
  }
  /** @type {[string | boolean | null, string][]} */
  const all = [[null, placeholder], ...choices];
  return select(all, value, { name, onchange: ({ target }) => set(all[target.selectedIndex][0]) });
}
