import { button, heading, scrolling } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { number, plural, sentence } from "../kit/format.js";
import { acceptsThresholds } from "./secrecy.js";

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
  /** @param {Schemas["Trial"]} trial */
  const use = async ({ hider, secrecy }) => {
    const draft = resume();
    const givesUp = secrecy === "thresholds" && draft.spec.secrecy !== "thresholds" && draft.spec.margin > 0;
    if (givesUp && !(await acceptsThresholds(hider, draft))) return;
    // Older comparisons give no secrecy, and knew only the thresholds.
    draft.update({ hider, secrecy: secrecy ?? "thresholds", options: spec.options[hider] ?? {} });
    await draft.submit();
  };

  /** @param {Schemas["Trial"]} trial */
  function row(trial) {
    const name = h(
      "td",
      h("b", trial.hider),
      trial.secrecy === "thresholds" && h("small", "Thresholds only"),
    );
    if (!trial.verified || !trial.counts) {
      return h(
        "tr",
        name,
        h(
          "td",
          { colspan: 7 },
          h("span.badge.bad", "No file"),
          " ",
          h("span.muted", trial.message && sentence(trial.message)),
        ),
      );
    }
    const { damage, ghost, removed } = trial.counts;
    const { still_linked: linked, sales } = trial;
    /** @param {number | null | undefined} value */
    const figure = (value) => h("td.number", value == null ? "–" : number(value));
    const bar = h(
      "div.damage",
      damage === null
        ? "Not counted"
        : [h("meter", { value: damage, max: worst, "aria-hidden": "true" }), number(damage)],
    );
    const choose = button("Use", () => use(trial), trial === best ? ".primary" : "", {
      "aria-label": `Use ${trial.hider}`,
    });
    return h(
      "tr",
      name,
      h("td", linked == null ? "–" : h(linked ? "span.badge.warn" : "span.badge.good", number(linked))),
      h("td", bar),
      [damage && damage - (ghost ?? 0), ghost, sales?.lines.moved, sales?.lines.removed ?? removed].map(
        figure,
      ),
      h("td.number", choose),
    );
  }

  const titles = [
    h("th", "Method"),
    h("th", "Secrets still linked"),
    h("th", "Damage"),
    ["Also lost", "Invented", "Lines moved", "Lines removed"].map((title) => h("th.number", title)),
    h("td"),
  ];
  const table = h("table.ranking", h("thead", h("tr", titles)), h("tbody", ranking.map(row)));
  const detail = `${plural(ranking.length, "method")} tried. A secret is still linked if an analyst can tell it from chance. Damage is the number of other rules that are needlessly lost, or invented.`;
  return [
    heading(
      best ? `The method “${best.hider}” does best` : "No method could release this file",
      detail,
      change,
    ),
    h("section.card", scrolling("Ranking", table)),
  ];
}
