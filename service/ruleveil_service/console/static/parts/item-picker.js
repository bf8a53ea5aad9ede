// Finding a file's items, by their codes or their names.

import { get } from "../kit/api.js";
import { combobox } from "../kit/combobox.js";
import { chip, described, itemCode } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { number } from "../kit/format.js";
import { catalogueInUse, namesOf, showNames } from "./product-names.js";

/** @import { Offer } from "../kit/combobox.js" */
/** @import { ReadyDataset } from "../types.js" */

/** @typedef {{ dataset: ReadyDataset | null, signal: AbortSignal }} Source `signal` is the screen's. */

const OFFERED = 8;

/**
 * An item of exactly that name comes first, however rare it is. With no file, any name will do.
 * @param {Source} source
 * @param {string} text
 * @param {AbortSignal} signal
 * @returns {Promise<Offer<string>[]>}
 */
export async function findItems({ dataset, signal: screenSignal }, text, signal) {
  if (!dataset) return text ? [{ value: text, label: h("bdi", text), isMeant: true }] : [];
  const [path, query] = [
    /** @type {const} */ (`/v1/datasets/${dataset.id}/items`),
    { q: text, limit: OFFERED },
  ];
  const catalogue = await catalogueInUse(screenSignal);
  const [exact, containing, catalogued] = await Promise.all([
    get(path, { ...query, exact: true }, { signal }),
    get(path, query, { signal }),
    text && catalogue ? get(`/v1/catalogues/${catalogue.id}/products`, query, { signal }) : { data: [] },
  ]);
  const counts = new Map([...exact.data, ...containing.data].map(({ item, count }) => [item, count]));
  const items = [...new Set([...counts.keys(), ...catalogued.data.map(({ item }) => item)])];
  const names = await namesOf(items, screenSignal);
  signal.throwIfAborted();
  const called = items.filter((item) => names.get(item)?.toLowerCase() === text.toLowerCase());
  const spellings = exact.data.map(({ item }) => item);
  const candidates = [spellings.filter((item) => item === text), spellings, called, text ? items : []];
  const meant = candidates.find((some) => some.length > 0) ?? [];
  return items.map((item) => {
    const [name, count] = [names.get(item), counts.get(item)];
    const label = [
      h("span", name ? described(item, name) : h("bdi", item)),
      count && h("small", number(count)),
    ];
    return { value: item, label, isMeant: meant.length === 1 && meant[0] === item };
  });
}

/**
 * A search of the items, and a chip for each one picked.
 * @param {Source} source
 * @param {string} label
 * @param {string[]} chosen
 * @param {(items: string[]) => unknown} onChange
 * @param {{ isChoice?: boolean }} [options]
 */
export function itemPicker(source, label, chosen, onChange, options) {
  const chips = h("span.rule");
  function drawChips() {
    /** @param {string} item */
    const picked = (item) =>
      chip(item, () => change(chosen.filter((other) => other !== item)), itemCode(item));
    showNames(fill(chips, chosen.map(picked)), source.signal);
  }
  /** @param {string[]} items */
  function change(items) {
    chosen = [...new Set(items)];
    if (chips.contains(document.activeElement)) search.querySelector("input")?.focus();
    drawChips();
    onChange(chosen);
  }
  const search = itemSearch(source, label, (item) => change([...chosen, item]), options);
  drawChips();
  return h("div.row", search, chips);
}

/**
 * @param {Source} source
 * @param {string} label
 * @param {(item: string) => unknown} onPick
 * @param {{ isChoice?: boolean }} [options]
 */
export const itemSearch = (source, label, onPick, options) =>
  combobox({
    label,
    signal: source.signal,
    search: (text, signal) => findItems(source, text, signal),
    onPick,
    ...options,
  });
