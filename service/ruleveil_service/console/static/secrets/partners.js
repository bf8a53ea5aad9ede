// What goes with a secret product, as the recipient would find it in the file as it is.

import { item, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { decimal } from "../kit/format.js";

/** @import { Forecast } from "../types.js" */
/** @import { Marks } from "./marks.js" */

/** @param {Marks} marks */
export function partnersCard(marks) {
  const [chooser, answer] = [h("div"), h("div.stack", { "aria-live": "polite" })];
  /** @type {Forecast | null | undefined} */
  let drawn;
  /** @type {string[]} */
  let known = [];
  let chosen = "";

  function drawAnswer() {
    const { partners = [], descriptions } = marks.forecast ?? {};
    const best = partners.find((each) => each.item === chosen)?.partners;
    if (!best) return fill(answer, h("p.muted", "Mark a product to see its best partners here."));
    if (!best.length)
      return fill(answer, h("p.muted", "Nothing goes with it more than chance would have it."));
    const rows = best.map(({ item: name, link }) =>
      h(
        "tr",
        h("td", item(name, descriptions)),
        h("td", h("meter", { value: link, max: best[0].link, "aria-hidden": "true" })),
        h("td.number", decimal(link)),
      ),
    );
    const head = h("thead", h("tr", h("th", "Bought with it"), h("td"), h("th.number", "Link")));
    const hint = "A link above 3 is beyond chance. The result will show the partners before and after.";
    fill(
      answer,
      h("table.links-now", { "aria-label": "Best partners" }, head, h("tbody", rows)),
      h("small", hint),
    );
  }

  marks.watch(() => {
    answer.classList.toggle("stale", marks.isChecking);
    if (marks.isChecking || (drawn && drawn === marks.forecast)) return;
    drawn = marks.forecast;
    const items = drawn?.partners.map((each) => each.item) ?? [];
    chosen = items.find((name) => !known.includes(name)) ?? (items.includes(chosen) ? chosen : items[0]);
    known = items;
    /** @type {[string, string][]} */
    const choices = items.map((code) => [
      code,
      drawn && Object.hasOwn(drawn.descriptions, code) ? `${drawn.descriptions[code]} (${code})` : code,
    ]);
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => {
      chosen = target.value;
      drawAnswer();
    };
    fill(
      chooser,
      items.length > 0 && h("label.row", "What goes with", select(choices, chosen, { onchange })),
    );
    drawAnswer();
  });
  drawAnswer();
  return h("section.card", h("h2", "The partners of a marked product"), chooser, answer);
}
