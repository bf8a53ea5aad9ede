// How a file was read, and the way to correct that.

import { get } from "../kit/api.js";
import { button, heading, item, link } from "../kit/controls.js";
import { fill, find, h } from "../kit/dom.js";
import { notice } from "../kit/feedback.js";
import { decimal, listed, number, percent } from "../kit/format.js";
import { LAYOUTS, readingForm } from "../parts/reading-form.js";
import { stepFooter, stepPath } from "../parts/steps.js";

/** @import { ReadingContext, Schemas, Summary } from "../types.js" */

/** @param {ReadingContext} context */
export async function readingScreen(context) {
  const { view, dataset } = context;
  const { summary } = dataset;
  if (dataset.status === "failed" || !summary) {
    return fill(
      view,
      heading("How should this file be read?", null, link("Add another file", "/", ".button")),
      h("section.card", readingForm(context)),
    );
  }
  const hasHistory = (await get("/v1/jobs", { dataset: dataset.id, limit: 1 })).total > 0;
  /** @type {(name: string, value: string) => HTMLElement} */
  const tile = (name, value) => h("div", h("dt", name), h("dd", value));
  const tiles = [
    tile("Transactions", number(summary.transactions)),
    tile("Different items", number(summary.items)),
    tile("Items in an average transaction", decimal(summary.occurrences / summary.transactions)),
  ];
  const correction = h(
    "details.card.correction",
    h("summary", "Correct the layout or the columns"),
    readingForm(context),
  );
  const correct = () => {
    correction.open = true;
    find(correction, "summary").focus();
    correction.scrollIntoView();
  };
  fill(
    view,
    heading("Does this look right?", inWords(summary)),
    notesOn(summary),
    h("dl.tiles", tiles),
    h("div.columns", firstTransactions(summary), commonestItems(summary)),
    correction,
    stepFooter(
      hasHistory && link("Earlier work on this file", `/history/${dataset.id}`),
      button("No, correct it", correct),
      link("Yes, choose thresholds", stepPath(dataset, "/thresholds"), ".button.primary"),
    ),
  );
}

/** @param {Summary} summary */
function inWords({ layout, reading }) {
  const key = reading.transaction.length
    ? ` Transactions are told apart by ${listed(reading.transaction)}.`
    : "";
  const items = reading.item ? ` Items come from ${reading.item}.` : "";
  return `Read as ${LAYOUTS[layout].name.toLowerCase()}.${key}${items}`;
}

/** @param {Summary} summary */
function notesOn({ notes = [] }) {
  const lines = notes.map((note) => h("p", note));
  return lines.length > 0 && notice("warn", "About this reading", lines);
}

/** @param {Summary} summary */
function firstTransactions({ preview }) {
  /** @type {(names: string[], index: number) => HTMLElement} */
  const row = (names, index) => {
    const more = names.length > 12 && h("small", `and ${number(names.length - 12)} more`);
    return h(
      "tr",
      h("td.muted.narrow", index + 1),
      h(
        "td",
        h(
          "span.rule",
          names.slice(0, 12).map((name) => item(name)),
          more,
        ),
      ),
    );
  };
  return h(
    "section.card",
    h("h2", "The first transactions"),
    h("table", h("tbody", preview.slice(0, 5).map(row))),
  );
}

/** @param {Summary} summary */
function commonestItems({ top_items, transactions }) {
  /** @param {Schemas["ItemCount"]} top */
  const row = (top) =>
    h("tr", h("td", item(top.item)), h("td.number", `in ${percent(top.count / transactions)}`));
  return h(
    "section.card",
    h("h2", "The commonest items"),
    h("table", h("tbody", top_items.slice(0, 5).map(row))),
  );
}
