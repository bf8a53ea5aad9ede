// Choosing the thresholds, with the number of rules that each choice gives in sight.

import { get, previewGrid } from "../kit/api.js";
import { button, field, heading, link, requiredNumberInput, scrolling, select } from "../kit/controls.js";
import { fill, find, go, h } from "../kit/dom.js";
import { latestOnly, waiting } from "../kit/feedback.js";
import { number, percent, plural, thresholdsInWords, toPercentage, toShare } from "../kit/format.js";
import { bounds } from "../kit/schema.js";
import { recall, store } from "../kit/session.js";
import { stepFooter, stepPath } from "../parts/steps.js";

/** @import { GridCell, Policy, Spec, StepContext, Thresholds } from "../types.js" */
/** @import { Draft } from "../parts/draft.js" */

/** @typedef {GridCell & { unlisted?: boolean }} Cell */

const BROWSABLE_RULES = 500;
const BEYOND_CHANCE = 10;

/** @param {StepContext} context */
export async function thresholdsScreen({ view, signal, dataset, draft }) {
  const [gridArea, status] = [
    h("div", waiting("Counting the rules at several thresholds…")),
    h("p", { role: "status" }),
  ];
  const title = heading(
    "How closely will the recipient look?",
    "A rule such as nappies → coffee is found when it passes two thresholds. Lower ones find more rules, and hiding at them takes more edits. To hide what goes with whole products, you need none.",
  );
  fill(view, title, h("section.card", gridArea));
  const gridName = `grid.${dataset.id}`;
  /** @type {Cell[]} */
  let grid = recall(gridName) ?? (await previewGrid(dataset, null, signal));
  store(gridName, grid);
  const policies = (await get("/v1/policies")).data;

  const findRules = link("Find the rules", stepPath(dataset, "/rules"), ".button.primary");
  const goWithout = () => {
    draft.update({ min_support: null, min_count: null, min_confidence: null });
    go(stepPath(dataset, "/rules"));
  };
  const chosenCell = () => grid.find((cell) => isAt(cell, draft.thresholds));
  const draw = () => {
    const rules = chosenCell()?.rules;
    const found =
      rules === undefined
        ? "Counting the rules"
        : rules === null
          ? "Too many rules to count"
          : plural(rules, "rule");
    const at = thresholdsInWords(draft.thresholds);
    fill(status, draft.hasThresholds ? [h("b", found), ` at ${at}`] : at);
    findRules.hidden = !draft.hasThresholds;
    fill(gridArea, gridTable(grid, chosenCell(), pick));
  };
  const recount = latestOnly(signal, async (signal) => {
    draw();
    if (chosenCell() || !draft.hasThresholds) return;
    grid = await previewGrid(dataset, draft.thresholds, signal);
    // The grid stops at the first support that gives too many.
    if (!chosenCell())
      grid = [...grid, /** @type {Cell} */ ({ ...draft.thresholds, rules: null, unlisted: true })];
    draw();
  });
  const exact = h("div.stack");
  /** @param {Thresholds} thresholds */
  const adopt = ({ min_support, min_confidence }) =>
    draft.update({ min_support, min_count: null, min_confidence });
  /** @param {Cell} cell */
  function pick(cell) {
    adopt(cell);
    fill(exact, exactFields(draft, recount));
    recount();
    find(gridArea, "[aria-pressed=true]").focus();
  }

  // Marks without thresholds are a choice, which a look at this step must not undo.
  if (!draft.hasThresholds && !draft.spec.sensitive.length) adopt(suggestion(grid));
  recount();
  fill(
    view,
    title,
    policies.length > 0 && policyChooser(policies, draft),
    h(
      "div.columns",
      h("section.card", h("h2", "Rules found at each pair of thresholds"), gridArea),
      h("section.card", h("h2", "Your thresholds"), fill(exact, exactFields(draft, recount))),
    ),
    stepFooter(status, button("Go on without thresholds", goWithout), findRules),
  );
}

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
 * @param {(cell: Cell) => void} pick
 */
function gridTable(grid, chosen, pick) {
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
    const element = button(count, () => pick(cell), "", attributes);
    element.style.setProperty("--heat", `${6 * Math.log10((cell.rules ?? 0) + 1)}%`);
    return h("td", element);
  };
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

/**
 * @param {Draft} draft
 * @param {() => unknown} recount
 */
function exactFields(draft, recount) {
  if (!draft.hasThresholds) return h("p.muted", "None. Pick a pair from the table to browse the rules.");
  const { min_support, min_count, min_confidence } = draft.thresholds;
  /** @type {(change: (value: number) => Partial<Spec>) => (value: number) => void} */
  const setting = (change) => (value) => {
    draft.update(change(value));
    recount();
  };
  const support = min_count
    ? requiredNumberInput(
        min_count,
        { step: 1, ...bounds("SanitizeJob", "min_count") },
        setting((count) => ({ min_count: count })),
      )
    : requiredNumberInput(
        min_support && toPercentage(min_support),
        { min: 1e-6, max: 100 },
        setting((value) => ({ min_support: toShare(value) })),
      );
  const confidence = requiredNumberInput(
    toPercentage(min_confidence ?? 0),
    bounds("SanitizeJob", "min_confidence", toPercentage),
    setting((value) => ({ min_confidence: toShare(value) })),
  );
  return [
    field(
      min_count ? "Support, in transactions" : "Support, in %",
      support,
      "How many transactions must hold all of a rule's items.",
    ),
    field("Confidence, in %", confidence, "How often a rule's left side must bring its right side."),
    h("small", "If you are unsure, go lower: a rule hidden at low thresholds is also hidden at higher ones."),
  ];
}

/**
 * @param {Policy[]} policies
 * @param {Draft} draft
 */
function policyChooser(policies, draft) {
  const menu = select(
    policies.map(({ id, name }) => [id, name]),
    draft.spec.policy,
    { "aria-label": "Policy" },
  );
  const use = () => {
    const { id, spec } = policies[menu.selectedIndex];
    draft.replace({ ...spec, policy: id });
    go(stepPath(draft.dataset, "/hide"));
  };
  return h(
    "section.card",
    h(
      "div.row",
      h("span", "Done this before? Take everything from a saved policy:"),
      menu,
      button("Use this policy", use),
    ),
  );
}
