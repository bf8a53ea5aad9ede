// Comparing JSON values, and merging two people's changes to one.

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isObject = (value) => value?.constructor === Object;

/**
 * The same text for equal values, whatever the order of their fields.
 * @param {unknown} value
 */
export const keyOf = (value) =>
  JSON.stringify(value, (_, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => keyOf(one) === keyOf(other);

/**
 * @template Entry
 * @param {Entry[]} entries
 * @param {Entry[]} unwanted
 */
export function without(entries, unwanted) {
  const keys = new Set(unwanted.map(keyOf));
  return entries.filter((entry) => !keys.has(keyOf(entry)));
}

/** @type {<Entry>(entries: Entry[], more: Entry[]) => Entry[]} */
export const union = (entries, more) => [...entries, ...without(more, entries)];

/**
 * Keeps what either side changed since `base`. Lists merge by entry, and where both changed a value, `ours` stands.
 * @param {any} base
 * @param {any} ours
 * @param {any} theirs
 * @returns {any}
 */
export function merged(base, ours, theirs) {
  if (same(ours, base)) return theirs;
  if (same(theirs, base)) return ours;
  const sides = [base, ours, theirs].filter((side) => side !== undefined);
  if (sides.every(Array.isArray))
    return union(without(theirs ?? [], without(base ?? [], ours ?? [])), without(ours ?? [], base ?? []));
  if (!sides.every(isObject)) return ours;
  const names = Object.keys({ ...ours, ...theirs });
  const fields = names.map((name) => [name, merged(base?.[name], ours?.[name], theirs?.[name])]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/**
 * @template {object} Whole
 * @template {keyof Whole} Name
 * @param {Whole} whole
 * @param {readonly Name[]} names
 */
export const pick = (whole, names) =>
  /** @type {Pick<Whole, Name>} */ (
    Object.fromEntries(names.filter((name) => name in whole).map((name) => [name, whole[name]]))
  );

/**
 * @template {object} Whole
 * @param {Whole} whole
 * @param {readonly string[]} names
 */
export const omit = (whole, names) =>
  /** @type {Partial<Whole>} */ (
    Object.fromEntries(Object.entries(whole).filter(([name]) => !names.includes(name)))
  );
