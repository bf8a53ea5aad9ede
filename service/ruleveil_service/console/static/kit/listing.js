import { get, remove } from "./api.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { ask, toast } from "./feedback.js";

/** @import { Child, Lists, Page, Query } from "../types.js" */

/**
 * One of the owner's lists, a page at a time, with a way to delete each entry.
 * `columns` maps a title to what draws its cell, and `deletion` gives an entry's `name` and `warning`.
 * @template {keyof Lists} Path
 * @param {object} list
 * @param {Path} list.path
 * @param {Query} [list.query]
 * @param {Record<string, (entry: Lists[Path]) => Child>} list.columns
 * @param {(entry: Lists[Path]) => { name: string, warning: string }} list.deletion
 * @param {(entry: Lists[Path]) => void} [list.onDeleted]
 * @param {Child} list.whenEmpty
 */
export async function listing({ path, query, columns, deletion, onDeleted = () => {}, whenEmpty }) {
  const card = h("section.card", { tabindex: -1 });
  /** @type {Lists[Path][]} */
  const entries = [];
  /** @type {string | null} */
  let cursor = null;

  async function loadMore() {
    const page = /** @type {Page<Lists[Path]>} */ (await get(path, { ...query, limit: 50, cursor }));
    entries.push(...page.data);
    cursor = page.next_cursor;
    draw();
  }

  /** @param {Lists[Path]} entry */
  async function erase(entry) {
    const { name, warning } = deletion(entry);
    if (!(await ask({ title: `Delete ${name}?`, body: h("p", warning), confirm: "Delete", danger: true })))
      return;
    await remove(`${path}/${entry.id}`);
    entries.splice(entries.indexOf(entry), 1);
    onDeleted(entry);
    draw();
    card.focus();
    toast("good", `Deleted ${name}.`);
  }

  /** @param {Lists[Path]} entry */
  function row(entry) {
    const named = { "aria-label": `Delete ${deletion(entry).name}` };
    const cells = Object.values(columns).map((cell) => h("td", cell(entry)));
    return h(
      "tr",
      cells,
      h(
        "td.number",
        button("Delete", () => erase(entry), ".quiet", named),
      ),
    );
  }

  function draw() {
    const head = h(
      "thead",
      h(
        "tr",
        Object.keys(columns).map((title) => h("th", title)),
        h("td"),
      ),
    );
    const table = h("table.listing", head, h("tbody", entries.map(row)));
    fill(
      card,
      entries.length || cursor ? table : whenEmpty,
      cursor && h("div", button("Show more", loadMore)),
    );
  }

  await loadMore();
  return card;
}
