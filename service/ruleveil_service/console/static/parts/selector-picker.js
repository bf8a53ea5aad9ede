// Choosing one set of products: some by name, or all that share a brand, a supplier or another column.

import { combobox } from "../kit/combobox.js";
import { chip, itemCode, select } from "../kit/controls.js";
import { fill, find, h } from "../kit/dom.js";
import { selectorInWords } from "../kit/format.js";
import { union, without } from "../kit/json.js";
import { findItems } from "./item-picker.js";
import { catalogueInUse, showNames } from "./product-names.js";

/** @import { Offer } from "../kit/combobox.js" */
/** @import { Source } from "./item-picker.js" */
/** @import { Selector } from "../types.js" */

/** The columns that say whose a product is, from the likeliest. */
const OWNERS = [/supplier|vendor|manufacturer/i, /brand/i];

/**
 * The columns of the catalogue and of the file that say something of a product.
 * @param {Source} source
 */
export async function productColumns({ dataset, signal }) {
  const details = (dataset?.summary.roles ?? []).filter(({ role }) => role === "product_detail");
  const catalogue = (await catalogueInUse(signal))?.summary;
  return union(
    without(catalogue?.columns ?? [], [catalogue?.reading.item ?? ""]),
    details.map(({ name }) => name),
  );
}

/**
 * Products that are picked by name add up. Any other pick takes the place of the one before.
 * @param {Source & { columns: string[] }} source
 * @param {string} label
 * @param {Selector | null | undefined} chosen
 * @param {(chosen: Selector | null) => unknown} onChange
 * @param {{ isChoice?: boolean }} [options]
 */
export function selectorPicker(source, label, chosen, onChange, options) {
  const { columns, signal } = source;
  const inUse = chosen?.constructor === Object ? Object.keys(chosen)[0] : chosen && "";
  const likeliest = OWNERS.flatMap((title) => columns.filter((name) => title.test(name)))[0];
  /** @type {[string, string][]} */
  const ways = columns.map((name) => [name, `By ${name}`]);
  const way = select([["", "By product"], ...ways], inUse ?? likeliest, {
    "aria-label": `${label}: how to find them`,
    hidden: !columns.length,
    onchange: prompt,
  });
  const chips = h("span.rule");

  /** @type {(text: string, signal: AbortSignal) => Promise<Offer<Selector>[]>} */
  async function search(text, signal) {
    const column = way.value;
    if (column)
      return text
        ? [
            { value: { [column]: text }, label: `Every product whose ${column} is “${text}”`, isMeant: true },
            { value: { [column]: `*${text}*` }, label: `Every product whose ${column} contains “${text}”` },
          ]
        : [];
    const items = await findItems(source, text, signal);
    return [
      ...items.map((offer) => ({ ...offer, value: [offer.value] })),
      ...(text
        ? [
            {
              value: `*${text}*`,
              label: h("b", `Every product whose ${columns.length ? "code" : "name"} contains “${text}”`),
            },
          ]
        : []),
    ];
  }

  /** @param {Selector | null} selector */
  function change(selector) {
    chosen = selector;
    if (chips.contains(document.activeElement)) find(box, "input").focus();
    drawChips();
    onChange(selector);
  }

  function drawChips() {
    const names = Array.isArray(chosen) ? chosen : null;
    const each = names?.map((name) =>
      chip(name, () => change(names.length > 1 ? without(names, [name]) : null), itemCode(name)),
    );
    showNames(fill(chips, each ?? (chosen && chip(selectorInWords(chosen), () => change(null)))), signal);
  }

  function prompt() {
    find(box, "input").setAttribute(
      "placeholder",
      way.value ? `Type the ${way.value}` : "Type its name or code",
    );
  }

  /** @param {Selector} picked */
  const onPick = (picked) =>
    change(Array.isArray(picked) && Array.isArray(chosen) ? union(chosen, picked) : picked);
  const box = combobox({ label, signal, search, onPick, ...options });
  prompt();
  drawChips();
  return h("div.row.selector", way, box, chips);
}
