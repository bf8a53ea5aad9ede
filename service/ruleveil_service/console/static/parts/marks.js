// The draft's `sensitive` list: rules ticked one by one, patterns that take many, and products.

import { previewMarks } from "../kit/api.js";
import { asChoices, button, input, itemCode, rule, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { handling, latestOnly, toast } from "../kit/feedback.js";
import { listed, number, secretsInWords, selectorInWords } from "../kit/format.js";
import { showNames } from "./product-names.js";

/** @import { Globs, Mark, ReadyDataset, Secrecy, Sides, StepContext } from "../types.js" */

/** @type {[side: keyof Globs, words: string][]} */
const SIDES = [
  ["consequent", "lead to"],
  ["antecedent", "start from"],
  ["any", "mention"],
];
const LISTED = 50;

/** @param {Sides} sides */
const keyOf = ({ antecedent, consequent }) => JSON.stringify([antecedent.toSorted(), consequent.toSorted()]);
/** @type {(mark: Mark) => mark is Mark & Sides} */
const isRule = (mark) => "antecedent" in mark;

export class Marks {
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Set<string>} */
  #matched = new Set();
  /** @type {Set<string>} */
  #ticked = new Set();
  /** @type {Set<string>} */
  #products = new Set();

  /**
   * @param {StepContext} context
   * @param {Secrecy} secrecy
   */
  constructor({ dataset, draft, signal }, secrecy) {
    this.draft = draft;
    /** @param {Mark[]} patterns */
    this.match = async (patterns, until = signal) => {
      if (!patterns.length) return { keys: [], products: [] };
      // If these need another secrecy than the draft's, the next step says so.
      const mustUnlink = !draft.hasThresholds || patterns.some((mark) => mark.products);
      const spec = { ...draft.thresholds, margin: draft.spec.margin, sensitive: patterns };
      const found = await previewMarks(
        dataset,
        { ...spec, secrecy: mustUnlink ? "unlinked" : secrecy },
        until,
      );
      return { keys: found.selected.map(keyOf), products: found.products };
    };
    /** @type {() => Promise<void>} */
    this.rematch = latestOnly(signal, async (signal) => {
      const { patterns } = this;
      const { keys, products } = await this.match(patterns, signal);
      if (this.patterns.length > patterns.length) return this.rematch();
      this.#matched = new Set(keys);
      this.#products = new Set(products);
      this.#set(this.all);
    });
    this.#set(this.all);
    this.rematch();
  }

  get all() {
    return this.draft.spec.sensitive;
  }

  get patterns() {
    return this.all.filter((mark) => !isRule(mark));
  }

  /** Empty if the marks take nothing. */
  get inWords() {
    return secretsInWords(new Set([...this.#ticked, ...this.#matched]).size, this.#products.size);
  }

  /** @param {Sides} sides */
  isMatched = (sides) =>
    this.#matched.has(keyOf(sides)) ||
    [...sides.antecedent, ...sides.consequent].some((item) => this.#products.has(item));
  /** @param {Sides} sides */
  isSecret = (sides) => this.#ticked.has(keyOf(sides)) || this.isMatched(sides);

  /**
   * Calls the listener now, and after every change.
   * @param {() => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /**
   * @param {Sides[]} rules
   * @param {boolean} on
   */
  tick(rules, on) {
    const keys = new Set(rules.map(keyOf));
    const others = this.all.filter((mark) => !isRule(mark) || !keys.has(keyOf(mark)));
    this.#set(
      on ? [...others, ...rules.map(({ antecedent, consequent }) => ({ antecedent, consequent }))] : others,
    );
  }

  /**
   * The service tries it first, so that a typing error is refused here. Resolves to whether it takes anything.
   * @param {Mark} pattern
   */
  async addPattern(pattern) {
    const { keys, products } = await this.match([pattern]);
    this.#products = new Set([...this.#products, ...products]);
    this.#matched = new Set([...this.#matched, ...keys]);
    this.#set([...this.all, pattern]);
    return keys.length + products.length > 0;
  }

  /** @param {Mark} mark */
  remove(mark) {
    this.#set(this.all.filter((other) => other !== mark));
    if (!isRule(mark)) this.rematch();
  }

  /** @param {Mark[]} sensitive */
  #set(sensitive) {
    this.draft.update({ sensitive });
    this.#ticked = new Set(sensitive.filter(isRule).map(keyOf));
    this.#listeners.forEach((listener) => listener());
  }
}

/** @param {Mark} mark */
export function describeMark(mark) {
  if (isRule(mark)) return rule(mark);
  if (mark.itemset) return rule({ antecedent: [], consequent: mark.itemset });
  if (typeof mark.products === "string")
    return h("span", "Whatever goes with ", itemCode(mark.products, selectorInWords(mark.products)));
  if (mark.products) return h("span", `Whatever goes with ${selectorInWords(mark.products)}`);
  const { match } = mark;
  if (!match) return h("span", "Rules made of common items");
  const conditions = SIDES.filter(([side]) => match[side]).map(
    ([side, words]) => `${words} “${match[side]}”`,
  );
  return h("span", `Rules that ${listed(conditions)}`, match.column && ` in ${match.column}`);
}

/**
 * @param {StepContext} context
 * @param {Marks} marks
 */
export function marksCard({ dataset, draft, signal }, marks) {
  const list = h("ul.marks", { tabindex: -1 });
  /** @param {Mark} mark */
  const entry = (mark) => {
    const unmark = () => {
      marks.remove(mark);
      list.focus();
    };
    return h("li", describeMark(mark), button("×", unmark, ".remove", { "aria-label": "Unmark" }));
  };
  marks.watch(() => {
    const more = marks.all.length > LISTED && h("li.muted", `and ${number(marks.all.length - LISTED)} more`);
    const hint =
      draft.hasThresholds && h("li.muted", "Tick rules in the table, or add a product or a pattern.");
    fill(list, marks.all.length ? [marks.all.slice(-LISTED).reverse().map(entry), more] : hint);
    showNames(list, signal);
  });
  return h(
    "section.card",
    h("h2", "Marked as secret"),
    productForm(dataset, marks),
    draft.hasThresholds && patternForm(dataset, marks),
    list,
  );
}

/**
 * A menu of the columns that can name an item, such as a description.
 * @param {ReadyDataset} dataset
 * @param {string} label
 */
function columnMenu({ summary }, label) {
  const labels = summary.layout === "long" ? summary.other_columns : [];
  return select([["", "an item"], ...asChoices(labels)], "", { "aria-label": label, hidden: !labels.length });
}

/**
 * @param {ReadyDataset} dataset
 * @param {Marks} marks
 */
function productForm(dataset, marks) {
  const column = columnMenu(dataset, "Column with the name");
  const text = input("", {
    required: true,
    pattern: ".*\\S.*",
    placeholder: "A name, or Lark*",
    title: "Case is ignored. Give a whole name, or use * and ? to take many.",
    "aria-label": "Secret product",
  });
  const onsubmit = handling(async () => {
    const glob = text.value.trim();
    await marks.addPattern({ products: column.value ? { [column.value]: glob } : glob });
    text.value = "";
  });
  return h(
    "form.pattern",
    { onsubmit },
    h("div.row", h("span", "Whatever goes with", column.hidden && " a product"), column),
    h("div.row", text, h("button", "Add product")),
  );
}

/**
 * @param {ReadyDataset} dataset
 * @param {Marks} marks
 */
function patternForm(dataset, marks) {
  const side = select(
    SIDES.map(([value, words]) => [value, `All rules that ${words}`]),
    "",
    { "aria-label": "Which rules" },
  );
  const column = columnMenu(dataset, "Column to match");
  const text = input("", {
    required: true,
    pattern: ".*\\S.*",
    placeholder: "Part of a name",
    title: "Case is ignored. With * or ?, as in Lark*, the pattern must match the whole name.",
    "aria-label": "Pattern",
  });
  const onsubmit = handling(async () => {
    const typed = text.value.trim();
    const glob = /[*?]/.test(typed) ? typed : `*${typed}*`;
    const takesAny = await marks.addPattern({
      match: { [side.value]: glob, column: column.value || undefined },
    });
    if (!takesAny) toast("warn", "No rule matches that pattern at these thresholds.");
    text.value = "";
  });
  return h(
    "form.pattern",
    { onsubmit },
    h("div.row", side, column),
    h("div.row", text, h("button", "Add pattern")),
  );
}
