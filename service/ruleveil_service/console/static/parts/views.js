// Views: other ways for a recipient to form transactions from the released columns.

import { asChoices, button, chip, select } from "../kit/controls.js";
import { h } from "../kit/dom.js";

/** @import { UpdateSpec, View } from "../types.js" */
/** @import { Draft } from "./draft.js" */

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
  ];
  return parts.filter(Boolean).join(" and ");
}

/**
 * As the report names it.
 * @param {View} view
 */
export function viewName(view) {
  const ways = WAYS.filter(([way]) => view[way]?.length).map(
    ([way, words]) => `${words} ${[view[way]].flat().join(" and ")}`,
  );
  const tests = Object.entries(view.where ?? {}).map(([column, test]) => `${column} is ${testInWords(test)}`);
  return [...ways, ...(tests.length ? [`where ${tests.join(" and ")}`] : [])].join(", ");
}

/**
 * The changes to a draft that release just these extra columns, and drop what depends on the others.
 * @param {Draft} draft
 * @param {string[]} keep_columns
 */
export function keeping(draft, keep_columns) {
  const { transaction, item } = draft.dataset.summary.reading;
  const released = [...keep_columns, ...transaction, item];
  /** @param {string} name */
  const isReleased = (name) =>
    released.includes(name) || released.includes(name.replace(/:(day|week|month|year)$/, ""));
  /** @param {View} view */
  const columnsOf = (view) => [...WAYS.flatMap(([way]) => view[way] ?? []), ...Object.keys(view.where ?? {})];
  return {
    keep_columns,
    views: draft.spec.views.filter((view) => columnsOf(view).every(isReleased)),
    accept_exposure: draft.spec.accept_exposure.filter(isReleased),
  };
}

/**
 * @param {Draft} draft
 * @param {UpdateSpec} update
 */
export function viewFields(draft, update) {
  const { views, accept_exposure } = draft.spec;
  const key = draft.dataset.summary.reading.transaction;
  const offered = [...draft.keptColumns, ...(key.length > 1 ? key : [])]
    .flatMap(viewsThrough)
    .filter((view) => !views.map(viewName).includes(viewName(view)));
  const menu = select(asChoices(offered.map(viewName)), "", { "aria-label": "View" });
  /** @type {<Entry>(list: Entry[], entry: Entry) => Entry[]} */
  const without = (list, entry) => list.filter((other) => other !== entry);
  const chips = [
    views.map((view) => chip(viewName(view), () => update({ views: without(views, view) }))),
    accept_exposure.map((name) =>
      chip(`risk accepted for ${name}`, () => update({ accept_exposure: without(accept_exposure, name) })),
    ),
  ];
  const add = button("Add view", () => update({ views: [...views, offered[menu.selectedIndex]] }));
  return [
    h("span.rule", chips),
    offered.length ? h("div.row", menu, add) : h("small", "A view needs a column that is released."),
  ];
}
