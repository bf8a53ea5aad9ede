// Views: other ways for a recipient to form transactions from the released columns.

import { asChoices, chip, select } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { without } from "../kit/json.js";
import { keptColumns } from "./spec.js";

/** @import { Editor, UpdateSpec, View } from "../types.js" */

const WAYS = /** @type {const} */ ([
  ["group_by", "grouped by"],
  ["slice_by", "sliced by"],
  ["item", "items from"],
]);

/** @type {(column: string) => View[]} */
const viewsThrough = (column) => [{ group_by: [column] }, { slice_by: column }, { item: column }];

/** @param {NonNullable<View["where"]>[string]} test */
function testInWords(test) {
  if (typeof test === "string" || Array.isArray(test)) return [test].flat().join(" or ");
  const parts = [
    test.one_of?.join(" or "),
    test.other_than && `not ${test.other_than.join(" or ")}`,
    test.above != null && `above ${test.above}`,
    test.below != null && `below ${test.below}`,
    test.since && `from ${test.since}`,
    test.until && `up to ${test.until}`,
  ];
  return parts.filter(Boolean).join(" and ");
}

/** @param {View["where"]} tests */
export const whereInWords = (tests) =>
  Object.entries(tests ?? {})
    .map(([column, test]) => `${column} is ${testInWords(test)}`)
    .join(" and ");

/**
 * As the report names it.
 * @param {View} view
 */
export function viewName(view) {
  const ways = WAYS.filter(([way]) => view[way]?.length).map(
    ([way, words]) => `${words} ${[view[way]].flat().join(" and ")}`,
  );
  const tests = whereInWords(view.where);
  return [...ways, ...(tests ? [`where ${tests}`] : [])].join(", ");
}

/**
 * The changes to a spec that release just these extra columns, and drop what depends on the others.
 * @param {Editor} editor
 * @param {string[]} keep_columns
 */
export function keeping(editor, keep_columns) {
  const dropped = without(keptColumns(editor), keep_columns);
  /** @param {string} name */
  const isReleased = (name) => !dropped.includes(name.replace(/:(day|week|month|year)$/, ""));
  /** @param {View} view */
  const columnsOf = (view) => [...WAYS.flatMap(([way]) => view[way] ?? []), ...Object.keys(view.where ?? {})];
  return {
    keep_columns,
    views: editor.spec.views.filter((view) => columnsOf(view).every(isReleased)),
    accept_exposure: editor.spec.accept_exposure.filter(isReleased),
  };
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 */
export function viewFields(editor, update) {
  const { views, accept_exposure } = editor.spec;
  const key = editor.dataset?.summary.reading.transaction ?? [];
  const offered = [...keptColumns(editor), ...(key.length > 1 ? key : [])]
    .flatMap(viewsThrough)
    .filter((view) => !views.map(viewName).includes(viewName(view)));
  /** @type {HTMLSelectElement} */
  const menu = select([["", "Add a view…"], ...asChoices(offered.map(viewName))], "", {
    "aria-label": "Add a view",
    onchange: () => update({ views: [...views, offered[menu.selectedIndex - 1]] }),
  });
  const chips = [
    views.map((view) => chip(viewName(view), () => update({ views: without(views, [view]) }))),
    accept_exposure.map((name) =>
      chip(`risk accepted for ${name}`, () => update({ accept_exposure: without(accept_exposure, [name]) })),
    ),
  ];
  return [
    h("span.rule", chips),
    offered.length ? h("div", menu) : h("small", "A view needs a column that is released."),
  ];
}
