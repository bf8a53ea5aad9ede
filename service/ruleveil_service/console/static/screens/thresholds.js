// Choosing the thresholds, with the number of rules that each choice gives in sight.

import { button, heading, scrolling } from "../kit/controls.js";
import { fill, find, go, h } from "../kit/dom.js";
import { allApplied, latestOnly, waiting } from "../kit/feedback.js";
import { number, percent, plural, thresholdsInWords } from "../kit/format.js";
import { pick } from "../kit/json.js";
import { recall, store } from "../kit/session.js";
import { stepFooter } from "../parts/steps.js";
import { stepPath } from "../reading/readings.js";
import { countRules, typingPause } from "../spec/forecast.js";
import { hasThresholds, NO_THRESHOLDS, THRESHOLDS, USUAL_THRESHOLDS } from "../spec/spec.js";
import { thresholdFields } from "../spec/threshold-fields.js";

/** @import { GridCell, StepContext, Thresholds } from "../types.js" */

/** @typedef {GridCell & { unlisted?: boolean }} Cell */

const BROWSABLE_RULES = 500;
const BEYOND_CHANCE = 10;

/** @param {StepContext} context */
export async function thresholdsScreen({ view, signal, dataset, draft }) {
  const [gridArea, status] = [
    h("div", waiting("Counting the rules at several thresholds…")),
    h("p", { role: "status" }),
  ];
  const [exact, trouble] = [h("div.stack"), h("div")];
  const title = heading(
    "Which rules do you want to see?",
    "A rule such as nappies → coffee is listed when it passes two thresholds. Your secrets will also be taken under them, so lower ones take more edits.",
  );
  fill(view, title, h("section.card", gridArea));
  const gridName = `grid.${dataset.id}`;
  /** @type {Cell[]} */
  let grid = recall(gridName) ?? (await countRules(dataset, {}, signal));
  store(gridName, grid);
  // A suggestion becomes a choice only when the user changes it, or goes on with it.
  /** @type {Thresholds} */
  let thresholds = hasThresholds(draft.spec)
    ? pick(draft.spec, THRESHOLDS)
    : grid.length
      ? thresholdsOf(suggestion(grid))
      : USUAL_THRESHOLDS;

  const chosenCell = () => grid.find((cell) => isAt(cell, thresholds));
  function draw() {
    const rules = chosenCell()?.rules;
    const found =
      rules === undefined ? "Rules" : rules === null ? "Too many rules to count" : plural(rules, "rule");
    fill(status, h("b", found), ` at ${thresholdsInWords(thresholds)}`);
    fill(
      gridArea,
      grid.length
        ? gridTable(grid, chosenCell(), pickCell)
        : h("p.muted", "They could not be counted for this file."),
    );
  }
  const recount = latestOnly({ signal, trouble, stale: gridArea }, async (signal) => {
    draw();
    if (chosenCell() || !grid.length) return;
    await typingPause(signal);
    grid = await countRules(dataset, thresholds, signal);
    // The grid stops at the first support that gives too many.
    if (!chosenCell()) grid = [...grid, /** @type {Cell} */ ({ ...thresholds, rules: null, unlisted: true })];
    draw();
  });
  /** @param {Thresholds} changes */
  function change(changes) {
    thresholds = { ...thresholds, ...changes };
    draft.update(thresholds);
    recount();
  }
  /** @param {Cell} cell */
  function pickCell(cell) {
    change(thresholdsOf(cell));
    fill(exact, thresholdFields(thresholds, change));
    find(gridArea, "[aria-pressed=true]").focus();
  }
  /** @type {(chosen: Thresholds, step: string) => void} */
  const goOn = (chosen, step) => {
    draft.update(chosen);
    go(stepPath(dataset, step));
  };

  recount();
  const advice = h(
    "small",
    "If you are unsure, go lower: a rule hidden at low thresholds is also hidden at higher ones.",
  );
  fill(
    view,
    title,
    h(
      "div.columns.flipped",
      h("section.card", h("h2", "Your thresholds"), fill(exact, thresholdFields(thresholds, change)), advice),
      h("section.card", h("h2", "Rules found at each pair of thresholds"), trouble, gridArea),
    ),
    stepFooter(
      status,
      button("Go on without thresholds", () => goOn(NO_THRESHOLDS, "/secrets")),
      button("Find the rules", () => allApplied(view) && goOn(thresholds, "/rules"), ".primary"),
    ),
  );
}

/** @type {(cell: Cell) => Thresholds} */
const thresholdsOf = ({ min_support, min_confidence }) => ({ min_support, min_count: null, min_confidence });

/**
 * @param {Cell} cell
 * @param {Thresholds} thresholds
 */
const isAt = (cell, { min_support, min_count, min_confidence }) =>
  cell.min_confidence === min_confidence &&
  (min_count ? cell.min_count === min_count : cell.min_support === min_support);

/**
 * Thresholds that give about as many rules as a person can look through, and few by coincidence.
 * @param {Cell[]} grid
 */
function suggestion(grid) {
  /** @param {Cell} cell */
  const distance = ({ rules, min_count, min_confidence }) =>
    Math.abs(Math.log10(((rules ?? 1e9) + 1) / BROWSABLE_RULES)) +
    Math.abs(min_confidence - 0.4) +
    Number(min_count < BEYOND_CHANCE);
  return grid.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}

/**
 * @param {Cell[]} grid
 * @param {Cell | undefined} chosen
 * @param {(cell: Cell) => void} onPick
 */
function gridTable(grid, chosen, onPick) {
  const rows = [
    ...Map.groupBy(
      grid.filter((cell) => !cell.unlisted),
      (cell) => cell.min_support,
    ).values(),
  ];
  /** @param {Cell} cell */
  const choice = (cell) => {
    const count = cell.rules === null ? "Too many" : number(cell.rules);
    const label = `${count} rules at ${thresholdsInWords({ ...cell, min_count: null })}`;
    const attributes = {
      "aria-label": label,
      "aria-pressed": `${cell === chosen}`,
      disabled: cell.rules === null,
    };
    const element = button(count, () => onPick(cell), "", attributes);
    element.style.setProperty("--heat", `${6 * Math.log10((cell.rules ?? 0) + 1)}%`);
    return h("td", element);
  };
  if (!rows.length) return null;
  /** @param {Cell[]} cells */
  const row = (cells) => {
    const [{ min_support, min_count }] = cells;
    return h(
      "tr",
      h("th", { scope: "row" }, percent(min_support), h("small", plural(min_count, "transaction"))),
      cells.map(choice),
    );
  };
  const head = h(
    "thead",
    h("tr", h("th", { rowspan: 2 }, "Support"), h("th", { colspan: rows[0].length }, "Confidence")),
    h(
      "tr",
      rows[0].map((cell) => h("th", percent(cell.min_confidence))),
    ),
  );
  return scrolling("Rule counts", h("table.grid", head, h("tbody", rows.map(row))));
}
