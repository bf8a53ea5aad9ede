import rewordings from "../rewordings.js";

/** @import { Selector, Thresholds } from "../types.js" */

/** @param {Intl.NumberFormatOptions} options */
const formatter = (options) => new Intl.NumberFormat("en", options).format;

export const number = formatter({});
export const decimal = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const percent = formatter({ style: "percent", maximumSignificantDigits: 3 });

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {string} iso */
export const moment = (iso) => new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/**
 * Thresholds are compared exactly, so 7% must be sent as 0.07 and never as 0.07000000000000002.
 * @param {number} value
 */
const tidy = (value) => Number(value.toPrecision(12));

/** @param {number} percentage */
export const toShare = (percentage) => tidy(percentage / 100);

/** @param {number} share */
export const toPercentage = (share) => tidy(share * 100);

/** @param {Thresholds} thresholds */
export function thresholdsInWords({ min_support, min_count, min_confidence }) {
  if (!min_support && !min_count) return "No thresholds";
  const support = min_count ? plural(min_count, "transaction") : `${toPercentage(min_support ?? 0)}% support`;
  return `${support} and ${toPercentage(min_confidence ?? 0)}% confidence`;
}

/** @param {Selector} selector */
export const selectorInWords = (selector) =>
  listed(
    typeof selector === "string" || Array.isArray(selector)
      ? [selector].flat().map((name) => `“${name}”`)
      : Object.entries(selector).map(([column, glob]) => `“${glob}” in ${column}`),
  );

/**
 * Such as "2 rules and 1 product".
 * @param {number} rules
 * @param {number} products
 */
export const secretsInWords = (rules, products) =>
  listed([...(rules ? [plural(rules, "rule")] : []), ...(products ? [plural(products, "product")] : [])]);

/** @param {string} clause */
export const sentence = (clause) =>
  clause[0].toUpperCase() + clause.slice(1) + (/[.?!]$/.test(clause) ? "" : ".");

/**
 * A message of the API, without its names for fields and its ids.
 * @param {string} message
 */
export const inPlainWords = (message) =>
  sentence(rewordings.reduce((text, [pattern, words]) => text.replace(RegExp(pattern, "g"), words), message));
