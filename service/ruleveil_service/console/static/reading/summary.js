// How a file was read: its counts, its first transactions and its items.

import { get } from "../kit/api.js";
import { button, input, item } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { latestOnly, notice } from "../kit/feedback.js";
import { decimal, listed, number, percent, plural } from "../kit/format.js";
import { showNames } from "../parts/product-names.js";
import { LAYOUTS } from "./reading-form.js";

/** @import { Schemas, StepContext, Summary } from "../types.js" */

const PAGE = 5;

/** @param {Summary} summary */
export function readingInWords({ layout, reading: { transaction, item, ignore_items } }) {
  const sentences = [
    `Read as ${LAYOUTS[layout].name.toLowerCase()}.`,
    transaction.length > 0 && `Transactions are told apart by ${listed(transaction)}.`,
    item && `Items come from ${item}.`,
    ignore_items.length > 0 && `Ignored, and sent unchanged: ${listed(ignore_items)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Summary} summary */
function leftOut({ reading: { sheet, skip_rows, skip_footer } }) {
  const rows = [skip_rows && plural(skip_rows, "title row"), skip_footer && plural(skip_footer, "total row")];
  const skipped = listed(rows.filter((words) => typeof words === "string"));
  return [sheet && ` The worksheet is ${sheet}.`, skipped && ` Left out: ${skipped}.`];
}

/** @param {StepContext} context */
export function readingSummary(context) {
  const { summary } = context.dataset;
  /** @type {(name: string, value: string) => HTMLElement} */
  const tile = (name, value) => h("div", h("dt", name), h("dd", value));
  const tiles = [
    tile("Transactions", number(summary.transactions)),
    tile("Different items", number(summary.items)),
    tile("Items in an average transaction", decimal(summary.occurrences / summary.transactions)),
  ];
  const notes = (summary.notes ?? []).map((note) => h("p", note));
  return [
    h("p.muted", readingInWords(summary), leftOut(summary)),
    notes.length > 0 && notice("warn", "About this reading", notes),
    h("dl.tiles", tiles),
    h("div.columns", showNames(firstTransactions(summary), context.signal), itemList(context)),
  ];
}

/** @param {Summary} summary */
function firstTransactions({ preview }) {
  /** @type {(names: string[], index: number) => HTMLElement} */
  const row = (names, index) => {
    const more = names.length > 12 && h("small", `and ${number(names.length - 12)} more`);
    const items = names.slice(0, 12).map((name) => item(name));
    return h("tr", h("td.muted.narrow", index + 1), h("td", h("span.rule", items, more)));
  };
  return h(
    "section.card",
    h("h2", "The first transactions"),
    h("table", h("tbody", preview.slice(0, 5).map(row))),
  );
}

/** @param {StepContext} context */
function itemList({ dataset, signal }) {
  const [body, range, trouble] = [h("tbody"), h("small", { role: "status" }), h("div")];
  const search = input("", { type: "search", placeholder: "Find an item", "aria-label": "Find an item" });
  /** @type {string | null} */
  let cursor = null;
  /** @param {Schemas["ItemCount"]} found */
  const row = (found) =>
    h("tr", h("td", item(found.item)), h("td.number", `in ${percent(found.count / dataset.transactions)}`));

  const load = latestOnly(
    { signal, trouble, stale: body },
    async (until, /** @type {string | null} */ after) => {
      const query = { q: search.value.trim(), limit: after ? 100 : PAGE, cursor: after };
      const page = await get(`/v1/datasets/${dataset.id}/items`, query, { signal: until });
      const rows = [...showNames(h("tbody", page.data.map(row)), signal).children];
      if (after) body.append(...rows);
      else fill(body, rows);
      cursor = page.next_cursor;
      more.hidden = !cursor;
      fill(range, `${number(body.children.length)} of ${plural(page.total, "item")}`);
    },
  );
  const more = button("Show more items", () => load(cursor), ".quiet");
  search.oninput = () => load(null);
  load(null);
  const list = h(
    "div.scroll.items",
    { role: "region", "aria-label": "Items", tabindex: 0 },
    h("table", body),
  );
  return h(
    "section.card",
    h("h2", "The items, commonest first"),
    search,
    trouble,
    list,
    h("div.row.apart", range, more),
  );
}
