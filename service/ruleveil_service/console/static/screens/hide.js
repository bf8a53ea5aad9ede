// The last look at what will be hidden, with every setting one click away.

import { get, previewMarks } from "../kit/api.js";
import { button, check, checks, heading, item, link, rule } from "../kit/controls.js";
import { fill, find, h } from "../kit/dom.js";
import { ask, latestOnly, notice, waiting } from "../kit/feedback.js";
import { number, plural, secretsInWords, thresholdsInWords } from "../kit/format.js";
import { policyBanner, policyInForce, savePolicyButton, updatePolicyButton } from "../parts/policy.js";
import { namedRecipients, recipientCard } from "../parts/recipient.js";
import { canUnlink, reasonToUnlink, secrecyFields, secrecyOf } from "../parts/secrecy.js";
import { settingsCard } from "../parts/settings.js";
import { stepFooter, stepPath } from "../parts/steps.js";

/** @import { Dataset, Forecast, Hider, Mark, Schemas, Secrecy, StepContext, UpdateSpec } from "../types.js" */
/** @import { Draft } from "../parts/draft.js" */

const LISTED = 100;

/** @param {StepContext} context */
export async function hideScreen(context) {
  const { view, signal, reload, dataset, draft } = context;
  const recipients = await namedRecipients(draft);
  const policy = await policyInForce(draft);
  const hiders = (await get("/v1/hiders")).data.filter(
    (hider) => !hider.same_as || hider.id === draft.spec.hider,
  );
  const forecast = h("div.stack");
  const foresee = latestOnly(signal, async (signal) => {
    fill(forecast, waiting("Working out what this takes…"));
    const { sensitive, margin } = draft.spec;
    const secrecy = secrecyOf(draft.spec, hiders);
    try {
      fill(
        forecast,
        describe(
          await previewMarks(dataset, { ...draft.thresholds, sensitive, margin, secrecy }, signal),
          dataset,
          secrecy,
        ),
      );
    } catch (error) {
      signal.throwIfAborted();
      const back = link("Change the marks", stepPath(dataset, "/rules"), ".button");
      fill(forecast, notice("bad", "These marks cannot be used", h("p", error.message), h("div.row", back)));
    }
  });
  const [secrecyCard, reversal, settings] = [h("section.card"), h("div"), h("div")];
  const drawSecrecy = () => {
    fill(secrecyCard, secrecyFields(draft, hiders, chooseSecrecy));
    // Unlinking always works both ways.
    fill(reversal, secrecyOf(draft.spec, hiders) === "thresholds" && bothWays(draft, foresee));
  };
  /** @type {UpdateSpec} */
  const update = (changes) => {
    draft.update(changes);
    drawSecrecy();
    if ("secrecy" in changes) foresee();
  };
  const drawSettings = async () => fill(settings, await settingsCard(context, hiders, update));
  /** @type {UpdateSpec} */
  const chooseSecrecy = (changes) => {
    update(changes);
    find(secrecyCard, ":checked").focus();
    if (changes.hider) drawSettings();
  };
  foresee();
  drawSecrecy();
  await drawSettings();
  fill(
    view,
    heading(
      "Ready to hide",
      draft.hasThresholds &&
        `No secret rule will be found by mining the copy at ${thresholdsInWords(draft.thresholds)}.`,
    ),
    recipients.length > 0 && recipientCard(recipients, policy, draft, reload),
    policy && policyBanner(policy, draft, recipients, reload),
    secrecyCard,
    h("div.columns.even", h("section.card", h("h2", "What will be hidden"), reversal, forecast), settings),
    stepFooter(
      h(
        "div.row",
        policy ? updatePolicyButton(policy, draft) : savePolicyButton(draft, reload),
        button("Compare methods", () => isValid(view) && compare(draft, hiders)),
      ),
      button("Hide the secrets", () => isValid(view) && draft.submit(), ".primary"),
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
 * @param {Secrecy} secrecy
 */
function describe(forecast, dataset, secrecy) {
  const { selected, products, descriptions, unavoidable } = forecast;
  const secrets = secretsInWords(selected.length, products.length);
  if (!secrets && secrecy === "thresholds")
    return h("p", "No rule matches your marks at these thresholds, so nothing would be hidden.");
  if (!secrets)
    return h("p", "No rule is selected. Any pair of items that a pattern matches is still unlinked.");
  /** @param {string} name */
  const product = (name) => h("li", h("span.rule", "Whatever goes with", item(name, descriptions)));
  /** @param {Schemas["Selected"]} secret */
  const entry = (secret) =>
    h(
      "li",
      rule(secret, descriptions),
      secrecy === "thresholds" && !secret.visible && h("small", "not yet visible"),
    );
  const entries = [...products.slice(0, LISTED).map(product), ...selected.slice(0, LISTED).map(entry)];
  const unlisted = products.length + selected.length - entries.length;
  const more = unlisted > 0 && h("li.muted", `and ${number(unlisted)} more`);
  // The preview counts only what the thresholds cost, which is less than unlinking does.
  const doomed =
    secrecy === "unlinked"
      ? " Other rules that hold a secret go too."
      : !!unavoidable && ` ${plural(unavoidable, "other rule")} would reveal one, and must go too.`;
  return [
    h("p", "Hiding ", h("b", secrets), " means ", effort(forecast, dataset, secrecy), doomed),
    h("ul.marks.boxed", { tabindex: 0, "aria-label": "Secrets" }, entries, more),
  ];
}

/**
 * @param {Forecast} forecast
 * @param {Dataset} dataset
 * @param {Secrecy} secrecy
 */
function effort({ least_edits }, { layout }, secrecy) {
  if (secrecy === "unlinked")
    return layout === "table"
      ? "swapping values between rows, as far as the settings allow."
      : "moving lines to other transactions, as far as the settings allow. Lines that cannot move may be removed.";
  return layout === "table"
    ? "removing whole rows from the copy."
    : ["removing at least ", h("b", plural(least_edits, "item")), " from the copy."];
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
  // Left open, the secrecy is the best that each hider can give, so those that cannot unlink take part.
  const secrecy = secrecyOf(draft.spec, hiders);
  spec.secrecy = secrecy === "unlinked" && spec.margin > 0 ? null : secrecy;
  const mustUnlink = spec.secrecy === "unlinked" || reasonToUnlink(draft);
  /** @type {string[]} */
  let chosen = [];
  /** @type {[string, string, string][]} */
  const choices = hiders
    .filter((known) => !mustUnlink || canUnlink(known))
    .map(({ id, summary }) => [id, id, summary]);
  const body = [
    h(
      "p.muted",
      "Each method is tried on your data and ranked by what an analyst still finds, then by the damage that it does. No file is released.",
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
