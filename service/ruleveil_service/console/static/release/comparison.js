import { badge, button, heading, scrolling } from "../kit/controls.js";
import { go, h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { inPlainWords, listed, number, plural } from "../kit/format.js";
import { stepPath } from "../reading/readings.js";
import { cautionsOf } from "../spec/hiders.js";
import { acceptsThresholds, secrecyOf } from "../spec/secrecy.js";
import { hide, startsPolicy } from "./start.js";

/** @import { Child, Comparison, Hider, Schemas, Spec } from "../types.js" */
/** @import { Draft } from "../spec/draft.js" */

/**
 * The hiders' ranking.
 * @param {Comparison} report
 * @param {Hider[]} hiders
 * @param {() => Promise<Draft | null>} resume Gives the draft with the choices that they were compared on.
 * @param {Child} change
 */
export function comparison({ ranking, spec }, hiders, resume, change) {
  /** @type {(trial: Schemas["Trial"]) => Spec["options"]} */
  const optionsOf = ({ hider }) => spec.options[hider] ?? {};
  /** @param {Schemas["Trial"]} trial */
  const cautions = (trial) =>
    hiders.filter(({ id }) => id === trial.hider).flatMap((hider) => cautionsOf(hider, optionsOf(trial)));
  const verified = ranking.filter((trial) => trial.verified);
  const best = verified.find((trial) => !cautions(trial).length);
  const worst = Math.max(1, ...verified.map((trial) => trial.counts?.damage ?? 0));

  /** @param {Schemas["Trial"]} trial */
  async function use(trial) {
    // Older comparisons give no secrecy, and knew only the thresholds.
    const [{ hider }, secrecy] = [trial, trial.secrecy ?? "thresholds"];
    const body = h("p", `${listed(cautions(trial))}. The figure for damage does not count that.`);
    if (
      cautions(trial).length &&
      !(await ask({ title: `Use ${hider}?`, body, confirm: "Use it anyway", danger: true }))
    )
      return;
    const draft = await resume();
    if (!draft) return;
    const givesUp = secrecy === "thresholds" && secrecyOf(draft.spec, hiders) === "unlinked";
    if (givesUp && !(await acceptsThresholds(hider, draft.spec))) return;
    draft.update({ hider, secrecy, options: optionsOf(trial) });
    // A recipient's first policy is agreed on the screen that shows all of it.
    if (startsPolicy(draft)) go(stepPath(draft.dataset, "/hide"));
    else await hide(draft, false);
  }

  /** @param {Schemas["Trial"]} trial */
  function row(trial) {
    const name = h(
      "td",
      h("b", trial.hider),
      trial.secrecy === "thresholds" && h("small", "Thresholds only"),
      h(
        "div.rule",
        cautions(trial).map((caution) => badge("warn", caution)),
      ),
    );
    if (!trial.verified || !trial.counts) {
      return h(
        "tr",
        name,
        h(
          "td",
          { colspan: 8 },
          badge("bad", "No file"),
          " ",
          h("span.muted", trial.message && inPlainWords(trial.message)),
        ),
      );
    }
    const { damage, ghost, removed, added } = trial.counts;
    const { still_linked, predicted, sales } = trial;
    const linked = still_linked == null ? null : still_linked + (predicted ?? 0);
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
      h("td", linked == null ? "–" : badge(linked ? "warn" : "good", number(linked))),
      h("td", bar),
      [
        damage && damage - (ghost ?? 0),
        ghost,
        sales?.lines.moved,
        sales?.lines.removed ?? removed,
        added,
      ].map(figure),
      h("td.number", choose),
    );
  }

  const titles = [
    h("th", "Method"),
    h("th", "Secrets still linked"),
    h("th", "Damage"),
    ["Rules lost", "Rules invented", "Lines moved", "Lines removed", "Lines invented"].map((title) =>
      h("th.number", title),
    ),
    h("td"),
  ];
  const table = h("table.ranking", h("thead", h("tr", titles)), h("tbody", ranking.map(row)));
  const detail = `${plural(ranking.length, "method")} tried. A secret is still linked if an analyst can tell it from chance, or find it through its stand-ins. Damage is the number of other rules that are needlessly lost, or invented. A method with a caution is never recommended.`;
  return [
    heading(
      best
        ? `The method “${best.hider}” does best`
        : verified.length
          ? "No method can be recommended"
          : "No method could release this file",
      detail,
      change,
    ),
    h("section.card", scrolling("Ranking", table)),
  ];
}
