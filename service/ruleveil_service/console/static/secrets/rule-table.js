// A page of mined rules. The service sorts, filters and pages, so their number does not matter.

import { download, get } from "../kit/api.js";
import { button, rule } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { empty, latestOnly } from "../kit/feedback.js";
import { decimal, number, percent } from "../kit/format.js";
import { itemPicker } from "../parts/item-picker.js";
import { showNames } from "../parts/product-names.js";

/** @import { Job, Page, Query, Rule, StepContext } from "../types.js" */
/** @import { Marks } from "./marks.js" */

const PAGE = 12;
const FILTERS = { antecedent: "Starts from", consequent: "Leads to", item: "Has on either side" };

/**
 * @typedef {object} Measure
 * @property {"support" | "confidence" | "lift"} name
 * @property {string} label
 * @property {string} title
 * @property {(value: number) => string} format
 */

/** @type {Measure[]} */
const MEASURES = [
  {
    name: "support",
    label: "Support",
    title: "The share of transactions that hold all the rule's items",
    format: percent,
  },
  {
    name: "confidence",
    label: "Confidence",
    title: "How often the left side brings the right",
    format: percent,
  },
  {
    name: "lift",
    label: "Lift",
    title: "How many times more often than chance",
    format: (lift) => `${decimal(lift)}×`,
  },
];

/**
 * @param {StepContext} context
 * @param {Job} job
 * @param {Marks} marks
 * @param {(filter: Query) => unknown} onFilter
 */
export function ruleTable(context, job, marks, onFilter) {
  const query = { sort: "support", order: "desc" };
  /** @type {Query} */
  const wanted = {};
  const [body, range, nothing, trouble] = [h("tbody"), h("small", { role: "status" }), h("div"), h("div")];
  /** @type {(string | null)[]} */
  let cursors = [null];
  /** @type {Page<Rule>} */
  let page = { data: [], next_cursor: null, total: 0 };
  /** @type {HTMLInputElement[]} */
  let boxes = [];

  const load = latestOnly(
    { signal: context.signal, trouble, stale: body },
    async (signal, /** @type {typeof cursors} */ path = [null]) => {
      page = await get(
        job.links.rules,
        { ...query, ...wanted, limit: PAGE, cursor: path.at(-1) },
        { signal },
      );
      cursors = path;
      draw();
    },
  );
  const previous = button("Previous", () => cursors.length > 1 && load(cursors.slice(0, -1)));
  const next = button("Next", () => page.next_cursor && load([...cursors, page.next_cursor]));

  /** @param {string} sort */
  function sortBy(sort) {
    Object.assign(query, { sort, order: query.sort === sort && query.order === "desc" ? "asc" : "desc" });
    load();
  }
  const titles = MEASURES.map(({ name, label, title }) =>
    h(
      `th.number.${name}`,
      button(label, () => sortBy(name), ".sort", { title }),
    ),
  );

  /** @type {(label: string, rules: () => Rule[]) => HTMLInputElement} */
  const tickBox = (label, rules) =>
    h("input", {
      type: "checkbox",
      "aria-label": label,
      onchange: ({ target }) => marks.tick(rules(), target.checked),
    });
  const wholePage = tickBox("Every rule on this page", () =>
    page.data.filter((found) => !marks.isLocked(found)),
  );

  /**
   * @param {Rule} found
   * @param {number} index
   */
  function row(found, index) {
    /** @param {MouseEvent} event */
    const onclick = ({ target }) =>
      target !== boxes[index] && getSelection()?.isCollapsed && boxes[index].click();
    const measures = MEASURES.map(({ name, format }) => h(`td.number.${name}`, format(found[name])));
    return h("tr", { onclick }, h("td.narrow", boxes[index]), h("td", rule(found)), measures);
  }

  function draw() {
    const first = (cursors.length - 1) * PAGE;
    boxes = page.data.map((found) =>
      tickBox(`${found.antecedent.join(", ")} leads to ${found.consequent.join(", ")}`, () => [found]),
    );
    showNames(fill(body, page.data.map(row)), context.signal);
    fill(
      range,
      page.total > 0 && `${number(first + 1)}–${number(first + page.data.length)} of ${number(page.total)}`,
    );
    fill(
      nothing,
      !page.total &&
        empty("No rule has all these items", "Remove an item from the filter, or lower the thresholds."),
    );
    titles.forEach(
      (title) => (title.ariaSort = title.classList.contains(query.sort) ? `${query.order}ending` : null),
    );
    previous.ariaDisabled = String(!first);
    next.ariaDisabled = String(!page.next_cursor);
    drawTicks();
  }

  function drawTicks() {
    page.data.forEach((found, index) => {
      const disabled = marks.isLocked(found);
      Object.assign(boxes[index], {
        checked: marks.isSecret(found),
        disabled,
        title: disabled ? "Marked by a pattern, a product, the policy or an earlier release" : "",
      });
    });
    wholePage.checked = boxes.length > 0 && boxes.every((box) => box.checked);
  }

  /** @param {Query} changes */
  function filter(changes) {
    Object.assign(wanted, changes);
    onFilter({ ...wanted });
    load();
  }
  const pickers = Object.entries(FILTERS).map(([side, label]) =>
    itemPicker(context, label, [], (items) => filter({ [side]: items }), { isChoice: false }),
  );

  marks.watch(drawTicks);
  filter({});
  const save = button(
    "Export CSV",
    () => download(job.links.rules, { query: { ...query, ...wanted, format: "csv", names: true } }),
    ".quiet",
  );
  return h(
    "section.card",
    h("div.filters", { role: "search", "aria-label": "Filter the rules" }, pickers),
    trouble,
    h(
      "table.rules",
      { "aria-label": "Rules" },
      h("thead", h("tr", h("th", wholePage), h("th", "Rule"), titles)),
      body,
    ),
    nothing,
    h("div.row.apart", range, h("div.row", save, previous, next)),
  );
}
