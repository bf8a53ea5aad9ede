// The last look at what will be hidden, with every setting one click away.

import { get, previewMarks } from "../kit/api.js";
import { button, check, checks, heading, link, rule } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { ask, latestOnly, notice, waiting } from "../kit/feedback.js";
import { number, plural, thresholdsInWords } from "../kit/format.js";
import { policyBanner, policyInForce, savePolicyButton, updatePolicyButton } from "../parts/policy.js";
import { settingsCard } from "../parts/settings.js";
import { stepFooter, stepPath } from "../parts/steps.js";

/** @import { Dataset, Forecast, Hider, Mark, Schemas, StepContext } from "../types.js" */
/** @import { Draft } from "../parts/draft.js" */

const LISTED = 100;

/** @param {StepContext} context */
export async function hideScreen(context) {
  const { view, signal, reload, dataset, draft } = context;
  const policy = await policyInForce(draft);
  const hiders = (await get("/v1/hiders")).data.filter(
    (hider) => !hider.same_as || hider.id === draft.spec.hider,
  );
  const forecast = h("div.stack");
  const foresee = latestOnly(signal, async (signal) => {
    fill(forecast, waiting("Working out what this takes…"));
    const { sensitive, margin } = draft.spec;
    try {
      fill(
        forecast,
        describe(await previewMarks(dataset, { ...draft.thresholds, sensitive, margin }, signal), dataset),
      );
    } catch (error) {
      signal.throwIfAborted();
      const back = link("Change the marks", stepPath(dataset, "/rules"), ".button");
      fill(forecast, notice("bad", "These marks cannot be used", h("p", error.message), h("div.row", back)));
    }
  });
  foresee();
  fill(
    view,
    heading(
      "Ready to hide",
      `The rules will be hidden from anyone who mines the copy at ${thresholdsInWords(draft.thresholds)}.`,
    ),
    policy && policyBanner(policy, draft, reload),
    h(
      "div.columns.even",
      h("section.card", h("h2", "What will be hidden"), bothWays(draft, foresee), forecast),
      await settingsCard(context, hiders, foresee),
    ),
    stepFooter(
      h(
        "div.row",
        policy ? updatePolicyButton(policy, draft) : savePolicyButton(draft, reload),
        button("Compare methods", () => isValid(view) && compare(draft, hiders)),
      ),
      button("Hide the rules", () => isValid(view) && draft.submit(), ".primary"),
    ),
  );
}

/**
 * A setting out of range was never taken into the draft, so going on would use its old value.
 * @param {HTMLElement} view
 */
function isValid(view) {
  /** @type {HTMLInputElement | null} */
  const wrong = view.querySelector("input:invalid");
  wrong?.closest("details")?.setAttribute("open", "");
  return !wrong || wrong.reportValidity();
}

/**
 * @param {Forecast} forecast
 * @param {Dataset} dataset
 */
function describe({ selected, descriptions, least_edits, unavoidable }, { layout }) {
  if (!selected.length)
    return h("p", "No rule matches your marks at these thresholds, so nothing would be hidden.");
  /** @param {Schemas["Selected"]} secret */
  const entry = (secret) =>
    h("li", rule(secret, descriptions), !secret.visible && h("small", "not yet visible"));
  const more = selected.length > LISTED && h("li.muted", `and ${number(selected.length - LISTED)} more`);
  const doomed = !!unavoidable && ` ${plural(unavoidable, "other rule")} would reveal one, and must go too.`;
  return [
    h(
      "p",
      "Hiding ",
      h("b", plural(selected.length, "rule")),
      " means removing ",
      layout === "table" ? "whole rows" : ["at least ", h("b", plural(least_edits, "item"))],
      " from the copy.",
      doomed,
    ),
    h(
      "ul.marks.boxed",
      { tabindex: 0, "aria-label": "Secret rules" },
      selected.slice(0, LISTED).map(entry),
      more,
    ),
  ];
}

/**
 * @param {Draft} draft
 * @param {() => unknown} onChange
 */
function bothWays(draft, onChange) {
  /** @param {Mark} mark */
  const isReversible = (mark) => mark.antecedent || mark.match;
  /** @param {boolean} both_ways */
  const set = (both_ways) => {
    draft.update({
      sensitive: draft.spec.sensitive.map((mark) => (isReversible(mark) ? { ...mark, both_ways } : mark)),
    });
    onChange();
  };
  const reversible = draft.spec.sensitive.filter(isReversible);
  const hint = "Otherwise, with nappies → coffee hidden, coffee → nappies may still be found.";
  return (
    reversible.length > 0 &&
    check(
      "Also hide each rule in reverse",
      reversible.every((mark) => mark.both_ways),
      set,
      hint,
    )
  );
}

/**
 * @param {Draft} draft
 * @param {Hider[]} hiders
 */
async function compare(draft, hiders) {
  const { hider, options, ...spec } = draft.reusable;
  /** @type {string[]} */
  let chosen = [];
  /** @type {[string, string, string][]} */
  const choices = hiders.map(({ id, summary }) => [id, id, summary]);
  const body = [
    h(
      "p.muted",
      "Each method is tried on your data and ranked by the damage that it does. No file is released.",
    ),
    h(
      "details",
      h("summary", "Choose them, in place of a quick shortlist"),
      checks(choices, chosen, (ids) => (chosen = ids)),
    ),
  ];
  if (!(await ask({ title: "Compare methods", body, confirm: "Compare" }))) return;
  const isTried = chosen.length
    ? chosen.includes(hider)
    : hiders.some((known) => known.default && known.id === hider);
  await draft.submit("compare", { ...spec, hiders: chosen, options: isTried ? { [hider]: options } : {} });
}
