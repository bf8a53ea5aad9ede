import { get, isActive, RETRY_MS, remove } from "./api.js";
import { button, table, tableRow } from "./controls.js";
import { fill, find, h, pause } from "./dom.js";
import { ask, latestOnly, toast } from "./feedback.js";
import { keyOf } from "./json.js";

/** @import { Child, Lists, Page, Query } from "../types.js" */

const PAGE = 50;

/**
 * One of the owner's lists, a page at a time. It keeps up with entries that are still running.
 * `columns` maps a title to what draws its cell, and `deletion` gives an entry's `name` and `warning`.
 * @template {keyof Lists} Path
 * @param {object} list
 * @param {Path} list.path
 * @param {Query} [list.query]
 * @param {AbortSignal} list.signal
 * @param {Record<string, (entry: Lists[Path]) => Child>} list.columns
 * @param {(entry: Lists[Path]) => { name: string, warning: string }} [list.deletion]
 * @param {(entry: Lists[Path]) => Promise<unknown>} [list.erase]
 * @param {Child} list.whenEmpty
 */
export async function listing({ path, query, signal, columns, deletion, erase, whenEmpty }) {
  const [card, trouble] = [h("section.card", { tabindex: -1 }), h("div")];
  const frame = table([...Object.keys(columns), ...(deletion ? [""] : [])], [], ".listing");
  const more = h(
    "div",
    button("Show more", () => refresh(++pages)),
  );
  const nothing = h("div", whenEmpty);
  let pages = 1;
  /**
   * An entry that has not changed keeps its row, and so the focus.
   * @type {Map<string, HTMLElement>}
   */
  let rows = new Map();

  /**
   * @param {AbortSignal} signal
   * @param {number} count
   */
  async function load(signal, count) {
    /** @type {Page<Lists[Path]>[]} */
    const loaded = [];
    while (loaded.length < count && loaded.at(-1)?.next_cursor !== null) {
      const page = await get(path, { ...query, limit: PAGE, cursor: loaded.at(-1)?.next_cursor }, { signal });
      loaded.push(/** @type {Page<Lists[Path]>} */ (page));
    }
    const entries = loaded.flatMap((page) => page.data);
    draw(entries);
    more.hidden = !loaded.at(-1)?.next_cursor;
    if (entries.some((entry) => "status" in entry && isActive(entry)))
      pause(RETRY_MS, signal).then(
        () => refresh(pages),
        () => {},
      );
  }
  const refresh = latestOnly({ signal, trouble }, load);

  /** @param {Lists[Path][]} entries */
  function draw(entries) {
    const [body, old] = [find(frame, "tbody"), rows];
    rows = new Map(entries.map((entry) => [keyOf(entry), old.get(keyOf(entry)) ?? row(entry)]));
    for (const [key, element] of old) if (!rows.has(key)) element.remove();
    [...rows.values()].forEach(
      (element, index) => element.isConnected || body.insertBefore(element, body.children[index] ?? null),
    );
    frame.hidden = !entries.length;
    nothing.hidden = entries.length > 0;
  }

  /** @param {Lists[Path]} entry */
  function row(entry) {
    const cells = Object.values(columns).map((cell) => cell(entry));
    const element = tableRow(Object.keys(columns), cells);
    if (deletion) element.append(h("td.number", deleteButton(entry, deletion(entry))));
    return element;
  }

  /**
   * @param {Lists[Path]} entry
   * @param {{ name: string, warning: string }} words
   */
  function deleteButton(entry, { name, warning }) {
    const work = () => (erase ? erase(entry) : remove(`${path}/${entry.id}`));
    async function confirm() {
      if (
        !(await ask({
          title: `Delete ${name}?`,
          body: h("p", warning),
          confirm: "Delete",
          danger: true,
          work,
        }))
      )
        return;
      await refresh(pages);
      card.focus();
      toast("good", `Deleted ${name}.`);
    }
    return button("Delete", confirm, ".quiet", { "aria-label": `Delete ${name}` });
  }

  await load(signal, pages);
  return fill(card, trouble, frame, nothing, more);
}

/**
 * A cell whose content takes a request of its own.
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<Child>} content
 */
export function lateCell(signal, content) {
  const cell = h("div");
  latestOnly({ signal, trouble: cell }, async (signal) => fill(cell, await content(signal)))();
  return cell;
}
