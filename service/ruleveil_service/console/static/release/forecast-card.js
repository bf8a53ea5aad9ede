// What a job will hide and build on, in words.

import { item, rule } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { number, plural, secretsInWords } from "../kit/format.js";
import { unmatchedNotice } from "../secrets/mark-list.js";

/** @import { Dataset, Forecast, Schemas, Secrecy } from "../types.js" */

const LISTED = 100;

/**
 * @param {Forecast} forecast
 * @param {Dataset} dataset
 * @param {Secrecy} secrecy
 */
export function describeForecast(forecast, dataset, secrecy) {
  const { selected, products, descriptions, unavoidable, unmatched } = forecast;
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
  /** @param {Schemas["Selected"]} secret */
  const entry = (secret) =>
    h(
      "li",
      rule(secret, descriptions),
      secrecy === "thresholds" && !secret.visible && h("small", "not yet visible"),
    );
  const entries = [...products.slice(0, LISTED).map(product), ...selected.slice(0, LISTED).map(entry)];
  // The preview counts only what the thresholds cost, which is less than unlinking does.
  const doomed =
    secrecy === "unlinked"
      ? " Other rules that hold a secret go too."
      : !!unavoidable && ` ${plural(unavoidable, "other rule")} would reveal one, and must go too.`;
  return [
    h("p", "Hiding ", h("b", secrets), " means ", effort(forecast, dataset, secrecy), doomed),
    uncatalogued(forecast),
    columnsLeftOut(forecast),
    repetition(forecast),
    unmatchedNotice(unmatched),
    secretList(entries, products.length + selected.length),
    cutting(forecast),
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
const uncatalogued = ({ uncatalogued: names }) =>
  names.length > 0 &&
  h(
    "p.notice.warn",
    `The catalogue lacks ${plural(names.length, "product")} of this file, such as ${names[0]}. Until it has them, they are treated as secret.`,
  );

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
