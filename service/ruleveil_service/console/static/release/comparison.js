import { badge, button, heading, itemCode, scrolling, table } from "../kit/controls.js";
import { go, h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { inPlainWords, number, percent, plural } from "../kit/format.js";
import { stepPath } from "../reading/readings.js";
import { canBuildOnRelease, cautionsOf } from "../spec/hiders.js";
import { keepsChoices } from "../spec/policy-change.js";
import { acceptsThresholds, secrecyOf } from "../spec/secrecy.js";
import { hide } from "./start.js";

/** @import { Child, Comparison, Hider, Schemas, Spec } from "../types.js" */
/** @import { Draft } from "../spec/draft.js" */

const TITLES = [
  "Method",
  "Secrets still linked",
  "Damage",
  "Rules lost",
  "Rules invented",
  "Lines moved",
  "Lines removed",
  "Lines invented",
  "Worst loss of sales",
  "",
];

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
    hiders
      .filter(({ id }) => id === trial.hider)
      .flatMap((hider) => [
        ...cautionsOf(hider, optionsOf(trial)),
        ...(canBuildOnRelease(hider, optionsOf(trial)) ? [] : ["Cannot build on a release"]),
      ]);
  const verified = ranking.filter((trial) => trial.verified);
  const best = verified.find((trial) => !cautions(trial).length);
  const worst = Math.max(1, ...verified.map((trial) => trial.counts?.damage ?? 0));

  /** @param {Schemas["Trial"]} trial */
  async function use(trial) {
    // Older comparisons give no secrecy, and knew only the thresholds.
    const [{ hider }, secrecy] = [trial, trial.secrecy ?? "thresholds"];
    const body = h("p", `${cautions(trial).join(". ")}. The figure for damage does not count that.`);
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
    // A policy is agreed on the screen that shows all of it.
    if (keepsChoices(draft)) go(stepPath(draft.dataset, "/hide"));
    else await hide(draft, false);
  }

  /** @param {Schemas["Trial"]} trial */
  function row(trial) {
    const name = [
      h("b", trial.hider),
      trial.secrecy === "thresholds" && h("small", "Thresholds only"),
      h(
        "div.rule",
        cautions(trial).map((caution) => badge("warn", caution)),
      ),
    ];
    if (!trial.verified || !trial.counts)
      return [
        [name, badge("bad", "No file"), " ", h("span.muted", trial.message && inPlainWords(trial.message))],
      ];
    const { damage, lost, unavoidable, ghost, removed, added } = trial.counts;
    const { still_linked, predicted, sales, largest_loss: loss } = trial;
    const linked = still_linked == null ? null : still_linked + (predicted ?? 0);
    /** @param {number | null | undefined} value */
    const figure = (value) => (value == null ? "–" : number(value));
    const bar = h(
      "div.damage",
      damage === null
        ? "Not counted"
        : [h("meter", { value: damage, max: worst, "aria-hidden": "true" }), number(damage)],
    );
    const choose = button("Use", () => use(trial), trial === best ? ".primary" : "", {
      "aria-label": `Use ${trial.hider}`,
    });
    return [
      name,
      linked == null ? "–" : badge(linked ? "warn" : "good", number(linked)),
      bar,
      [figure(lost), !!unavoidable && h("small", `${number(unavoidable)} must go`)],
      ...[ghost, sales?.lines.moved, sales?.lines.removed ?? removed, added].map(figure),
      loss
        ? [h("b.lost", percent(loss.share)), h("small", `of the ${loss.measure} of `, itemCode(loss.item))]
        : (sales?.lines.removed ?? removed)
          ? "–"
          : "None",
      choose,
    ];
  }

  const detail = `${plural(ranking.length, "method")} tried. A secret is still linked if an analyst can tell it from chance, or find it through its stand-ins. Some lost rules must go with the secrets. Damage is the number of the others, plus the invented ones. A method with a caution is never recommended.`;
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
    h("section.card", scrolling("Ranking", table(TITLES, ranking.map(row), ".ranking.listing"))),
  ];
}
