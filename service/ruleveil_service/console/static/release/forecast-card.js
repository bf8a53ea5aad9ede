// What a job will hide and build on, in words.

import { item, rule } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { number, percent, plural, secretsInWords } from "../kit/format.js";
import { protectedNotice, uncataloguedNotice, unmatchedNotice } from "../secrets/mark-list.js";

/** @import { Dataset, Forecast, Schemas, Secrecy } from "../types.js" */

const LISTED = 100;

/**
 * @param {Forecast} forecast
 * @param {Dataset} dataset
 * @param {Secrecy} secrecy
 */
export function describeForecast(forecast, dataset, secrecy) {
  const { products, descriptions, unavoidable, unmatched } = forecast;
  const selected = secrecy === "unlinked" ? forecast.unlinked_rules : forecast.selected;
  const secrets = secretsInWords(selected.length, products.length);
  if (!secrets) {
    const pairs =
      secrecy === "unlinked"
        ? "Any pair of items that a pattern matches is still unlinked."
        : "So nothing would be hidden.";
    return [
      h("p.notice.warn", `Your marks select no product and no rule in this file. ${pairs}`),
      unmatchedNotice(unmatched),
    ];
  }
  /** @param {string} name */
  const product = (name) => h("li", h("span.rule", "Whatever goes with", item(name, descriptions)));
  /** @param {Schemas["Sides"] & { visible?: boolean }} secret */
  const entry = (secret) =>
    h(
      "li",
      rule(secret, descriptions),
      secrecy === "thresholds" && !secret.visible && h("small", "not yet visible"),
    );
  const entries = [...products.slice(0, LISTED).map(product), ...selected.slice(0, LISTED).map(entry)];
  const doomed =
    secrecy === "thresholds" &&
    !!unavoidable &&
    ` ${plural(unavoidable, "other rule")} would reveal one, and must go too.`;
  return [
    h("p", "Hiding ", h("b", secrets), " means ", effort(forecast, dataset, secrecy), doomed),
    protectedNotice(forecast) || expectedCost(forecast, dataset),
    uncataloguedNotice(forecast.uncatalogued),
    columnsLeftOut(forecast),
    repetition(forecast),
    unmatchedNotice(unmatched),
    secretList(entries, products.length + selected.length),
    cutting(forecast),
  ];
}

/**
 * @param {Forecast} forecast
 * @param {Dataset} dataset
 */
function expectedCost({ expected_cost: cost }, { layout }) {
  if (!cost) return null;
  const { lines, lines_to_move, rules, rules_to_go, thresholds } = cost;
  /** @type {(name: string, part: number, whole: number) => HTMLElement} */
  const tile = (name, part, whole) =>
    h("div", h("dt", name), h("dd", `About ${number(part)} `, h("small", `of ${number(whole)}`)));
  const at = `${percent(thresholds.min_support)} support and ${percent(thresholds.min_confidence)} confidence`;
  return [
    h(
      "dl.tiles",
      tile(`${layout === "table" ? "Values" : "Lines"} that will move`, lines_to_move, lines),
      rules !== null && rules_to_go !== null && tile("Other rules that will go", rules_to_go, rules),
    ),
    h("small", rules === null ? "The rules are too many to count now." : `Rules are counted at ${at}.`),
  ];
}

/** @type {(entries: HTMLElement[], total: number) => HTMLElement} */
const secretList = (entries, total) =>
  h(
    "ul.marks.boxed",
    { tabindex: 0, "aria-label": "Secrets" },
    entries,
    total > entries.length && h("li.muted", `and ${number(total - entries.length)} more`),
  );

/** @param {Forecast} forecast */
function cutting({ cuts, descriptions }) {
  /** @param {Schemas["Cut"]} cut */
  const entry = ({ item: name, lines, rules_lost }) => {
    const rules = rules_lost == null ? "" : `, and up to ${plural(rules_lost, "other rule")} lost`;
    return h("li", item(name, descriptions), h("small", `Moved in ${plural(lines, "transaction")}${rules}`));
  };
  return (
    cuts.length > 0 && [
      h("p", "So that no stand-in points at a rule, these will be cut from their partners:"),
      h("ul.marks.boxed", { tabindex: 0, "aria-label": "Items to cut" }, cuts.slice(0, LISTED).map(entry)),
    ]
  );
}

/** @param {Forecast} forecast */
const columnsLeftOut = ({ columns }) =>
  columns
    .filter(({ reason, released, doubt }) => reason || (released && doubt))
    .map(({ name, reason, doubt }) =>
      reason
        ? h("p", h("b", name), ` is left out. It ${reason}.`)
        : h("p.notice.warn", h("b", name), ` ${doubt}.`),
    );

/** @param {Forecast} forecast */
const repetition = ({ sent_before, repeated_edits }) =>
  sent_before > 0 &&
  h(
    "p",
    `They already have ${plural(sent_before, "transaction")} of these, whose ${plural(repeated_edits, "edit")} will be made again.`,
  );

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
    : ["removing at least ", h("b", plural(least_edits, "item")), " from the copy, and perhaps many more."];
}
