import { button, heading, scrolling } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { number, plural, sentence } from "../kit/format.js";

/** @import { Child, Comparison, Schemas } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * The hiders' ranking. `resume` gives the draft with the spec that they were compared on.
 * @param {Comparison} report
 * @param {() => Draft} resume
 * @param {Child} change
 */
export function comparison({ ranking, spec }, resume, change) {
  const best = ranking.find((trial) => trial.verified);
  const worst = Math.max(1, ...ranking.map((trial) => (trial.verified && trial.counts?.damage) || 0));
  /** @param {string} hider */
  const use = (hider) => {
    const draft = resume();
    draft.update({ hider, options: spec.options[hider] ?? {} });
    return draft.submit();
  };

  /** @param {Schemas["Trial"]} trial */
  function row(trial) {
    const name = h("td", h("b", trial.hider));
    if (!trial.verified || !trial.counts) {
      return h(
        "tr",
        name,
        h(
          "td",
          { colspan: 5 },
          h("span.badge.bad", "No file"),
          " ",
          h("span.muted", trial.message && sentence(trial.message)),
        ),
      );
    }
    const { damage, ghost } = trial.counts;
    /** @param {number | null | undefined} value */
    const figure = (value) => h("td.number", value == null ? "–" : number(value));
    const bar = h(
      "div.damage",
      damage === null
        ? "Not counted"
        : [h("meter", { value: damage, max: worst, "aria-hidden": "true" }), number(damage)],
    );
    const choose = button("Use", () => use(trial.hider), trial === best ? ".primary" : "", {
      "aria-label": `Use ${trial.hider}`,
    });
    return h(
      "tr",
      name,
      h("td", bar),
      [damage && damage - (ghost ?? 0), ghost, trial.edits].map(figure),
      h("td.number", choose),
    );
  }

  const titles = [
    h("th", "Method"),
    h("th", "Damage"),
    ["Also lost", "Invented", "Edits"].map((title) => h("th.number", title)),
    h("td"),
  ];
  const table = h("table.ranking", h("thead", h("tr", titles)), h("tbody", ranking.map(row)));
  const detail = `${plural(ranking.length, "method")} tried. Damage is the number of other rules that are needlessly lost, or invented.`;
  return [
    heading(
      best ? `The method “${best.hider}” does the least damage` : "No method could release this file",
      detail,
      change,
    ),
    h("section.card", scrolling("Ranking", table)),
  ];
}
