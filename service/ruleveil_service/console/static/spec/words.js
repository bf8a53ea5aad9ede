// Specs in words, and what differs between two.

import { itemCode, rule, table } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { listed, number, percent, selectorInWords, thresholdsInWords } from "../kit/format.js";
import { keyOf, without } from "../kit/json.js";
import { secrecyOf } from "./secrecy.js";
import { isRule, markKey } from "./spec.js";
import { treatmentInWords } from "./treatments.js";
import { viewName, whereInWords } from "./views.js";

/** @import { Child, Globs, Hider, Mark, Selector, Spec } from "../types.js" */

/** @type {[side: keyof Globs, words: string][]} */
export const SIDES = [
  ["consequent", "lead to"],
  ["antecedent", "start from"],
  ["any", "mention"],
];
const [BRIEF, LISTED] = [3, 20];

/** @param {Selector} selector */
export function describeItems(selector) {
  const only = Array.isArray(selector) && selector.length === 1 ? selector[0] : selector;
  const words = selectorInWords(selector);
  if (typeof only !== "string") return words;
  return [only !== selector && /[*?]/.test(only) && "exactly ", itemCode(only, words)];
}

/** @param {Mark} mark */
export function describeMark(mark) {
  const reverse = mark.both_ways && [" ", h("small", "and in reverse")];
  if (isRule(mark)) return h("span", rule(mark), reverse);
  if (mark.itemset) return rule({ antecedent: [], consequent: mark.itemset });
  if (mark.products) return h("span", "Whatever goes with ", describeItems(mark.products));
  const { match } = mark;
  if (!match) return h("span", "Rules made of common items");
  const conditions = SIDES.filter(([side]) => match[side]).map(
    ([side, words]) => `${words} “${match[side]}”`,
  );
  return h("span", `Rules that ${listed(conditions)}`, match.column && ` in ${match.column}`, reverse);
}

/** @type {(value: number | null | undefined, format?: (value: number) => string) => string} */
const limit = (value, format = number) => (value == null ? "No limit" : format(value));

/** @type {Record<string, (spec: Spec, hiders: Hider[]) => string>} */
export const SETTINGS_IN_WORDS = {
  "Hidden from": (spec, hiders) =>
    secrecyOf(spec, hiders) === "unlinked" ? "An analyst" : "The thresholds only",
  "Stand-ins": ({ stand_ins }) => (stand_ins === "cut" ? "Cut" : "Kept, so a rule can be found"),
  Thresholds: thresholdsInWords,
  "Safety margin": ({ margin }) => percent(margin),
  "Extra columns": ({ keep_columns }) => (keep_columns === "all" ? "All" : listed(keep_columns) || "None"),
  "How columns are sent": ({ columns }) =>
    Object.entries(columns)
      .filter(([, column]) => column.send)
      .map(([name, column]) => `${name}: ${treatmentInWords(column)}`)
      .sort()
      .join("; ") || "As they are",
  "Corrected columns": ({ columns }) =>
    Object.entries(columns)
      .filter(([, { role, date_order }]) => role || date_order)
      .map(([name, { role, date_order }]) =>
        [`${name}:`, role?.replace("_", " "), date_order].filter(Boolean).join(" "),
      )
      .join("; ") || "None",
  "Risk accepted for": ({ accept_exposure }) => listed(accept_exposure) || "No column",
  "Other views": ({ views }) => views.map(viewName).join("; ") || "None",
  "Rows sent": ({ rows }) => whereInWords(rows) || "All",
  "Orders sent": ({ orders_with }) => (orders_with ? `Those with ${selectorInWords(orders_with)}` : "All"),
  "Secrets in the data note": ({ disclose_secrets }) => (disclose_secrets ? "Named" : "Not named"),
  "Exact totals by": ({ totals_by }) =>
    totals_by ? listed(totals_by) || "The whole file only" : "As fine as the crowd allows",
  "Most edits": ({ max_edits }) => limit(max_edits),
  "Most removed of an item": ({ max_item_loss }) => limit(max_item_loss, percent),
  Method: ({ hider, options }) =>
    [hider, ...Object.entries(options).map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`)].join(
      ", ",
    ),
  "Earlier releases": ({ based_on }) =>
    based_on === false ? "Not built on" : based_on ? "A chosen one" : "All are built on",
  Seed: ({ seed }) => String(seed ?? "From the file"),
  Mining: ({ miner, max_itemsets, max_rules }) =>
    `${miner}, up to ${number(max_itemsets)} combinations and ${number(max_rules)} rules`,
};

/**
 * A table of what differs, or null if nothing does.
 * @param {Spec} before
 * @param {Spec} after
 * @param {Hider[]} hiders
 * @param {[string, string]} titles
 */
export function differences(before, after, hiders, titles) {
  /**
   * @template Entry
   * @param {string} name
   * @param {Entry[][]} sides Each has the entries that the other lacks.
   * @param {(entry: Entry) => Child} describe
   * @returns {Child[][]}
   */
  function listRow(name, sides, describe) {
    /** @param {Entry[]} entries */
    const cell = (entries) => [
      entries.slice(0, LISTED).map((entry) => h("p", describe(entry))),
      entries.length > LISTED && h("small", `and ${number(entries.length - LISTED)} more`),
      !entries.length && h("span.muted", "–"),
    ];
    return sides.flat().length ? [[name, ...sides.map(cell)]] : [];
  }
  /** @param {Mark} mark */
  const key = (mark) => keyOf([markKey(mark), Boolean(mark.both_ways)]);
  const pairs = [
    [before, after],
    [after, before],
  ];
  const marks = pairs.map(([one, other]) => {
    const known = new Set(other.sensitive.map(key));
    return one.sensitive.filter((mark) => !known.has(key(mark)));
  });
  const rows = [
    ...listRow("Secrets", marks, describeMark),
    ...listRow(
      "Items never to edit",
      pairs.map(([one, other]) => without(one.protect, other.protect)),
      describeItems,
    ),
    ...Object.entries(SETTINGS_IN_WORDS)
      .map(([name, inWords]) => [name, inWords(before, hiders), inWords(after, hiders)])
      .filter(([, was, now]) => was !== now),
  ];
  return rows.length ? table(["What differs", ...titles], rows, ".differences") : null;
}

/** @param {Partial<Spec>} spec */
export const marksInBrief = ({ sensitive = [] }) => [
  sensitive.slice(0, BRIEF).map((mark) => h("p", describeMark(mark))),
  sensitive.length > BRIEF && h("small", `and ${number(sensitive.length - BRIEF)} more`),
];
