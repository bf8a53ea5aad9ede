// The ways to name a secret: a product, products by their columns, or a pattern of rules.

import { combobox } from "../kit/combobox.js";
import { asChoices, button, input, select, setPending } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { selectorInWords } from "../kit/format.js";
import { union } from "../kit/json.js";
import { findItems } from "../parts/item-picker.js";
import { catalogueInUse } from "../parts/product-names.js";
import { SIDES } from "../spec/words.js";

/** @import { Offer } from "../kit/combobox.js" */
/** @import { Source } from "../parts/item-picker.js" */
/** @import { Child, Mark, Selector } from "../types.js" */

/** @typedef {(mark: Mark) => Promise<unknown>} AddMark It throws if the mark is refused. */

/** Where items are codes, these columns hold what people call them. */
const NAMING_COLUMN = /desc|name|title|product|brand/i;

const isGlob = (/** @type {string} */ text) => /[*?]/.test(text.normalize("NFKC"));

/**
 * The columns of the file and of the catalogue that can describe an item.
 * @param {Source} source
 */
export async function describingColumns({ dataset, signal }) {
  const inFile = dataset?.summary.layout === "long" ? dataset.summary.other_columns : [];
  return union((await catalogueInUse(signal))?.summary?.columns ?? [], inFile);
}

/**
 * @param {Source} source
 * @param {string[]} columns
 * @param {AddMark} add
 */
export function productSearch(source, columns, add) {
  const problem = h("p.error", { role: "alert" });
  const naming = columns.filter((name) => NAMING_COLUMN.test(name)).slice(0, 3);
  /** @type {(text: string, signal: AbortSignal) => Promise<Offer<Selector>[]>} */
  async function search(text, signal) {
    const items = isGlob(text) && !source.dataset ? [] : await findItems(source, text, signal);
    const named = items.map(({ value, label, isMeant }) => ({
      value: isGlob(value) ? [value] : value,
      label,
      isMeant: isMeant && !isGlob(text),
    }));
    if (!text) return named;
    const [glob, test] = isGlob(text) ? [text, `matches “${text}”`] : [`*${text}*`, `contains “${text}”`];
    /** @type {(value: Selector, column: string) => Offer<Selector>} */
    const range = (value, column) => ({ value, label: h("b", `Every product whose ${column} ${test}`) });
    const inName =
      isGlob(text) ||
      !source.dataset ||
      items.some(({ value }) => value.toLowerCase().includes(text.toLowerCase()));
    // A glob that is also a product's name could mean either, so Enter picks neither.
    const isAName = items.some(({ value }) => value.toLowerCase() === text.toLowerCase());
    return [
      ...named,
      ...(inName ? [{ ...range(glob, "name"), isMeant: isGlob(text) && !isAName }] : []),
      ...naming.map((column) => range({ [column]: glob }, column)),
    ];
  }
  /** @param {Selector} products */
  const onPick = (products) => {
    fill(problem);
    add({ products }).catch((error) =>
      fill(problem, `${selectorInWords(products)} was not marked. ${error.message}`),
    );
  };
  const placeholder = "Search for a product";
  return h(
    "div.wide",
    combobox({ label: "Secret product", placeholder, signal: source.signal, search, onPick }),
    problem,
  );
}

/**
 * A text, and whether it is a whole name or a part of one.
 * @param {string} label
 */
function textTest(label) {
  /** @type {[string, string][]} */
  const ways = [
    ["", "is exactly"],
    ["*", "contains"],
  ];
  const way = select(ways, "", { "aria-label": `${label}: how to match` });
  const box = input("", {
    "aria-label": label,
    title: "Case is ignored. * stands for any text, and ? for one character.",
  });
  /** @param {string} text */
  const setText = (text) => {
    box.value = text;
    setPending(box, text.trim() !== "" && "What you typed is not marked yet. Add it, or clear it.");
  };
  box.oninput = () => setText(box.value);
  return {
    controls: [way, box],
    box,
    setText,
    glob: () => box.value.trim() && way.value + box.value.trim() + way.value,
  };
}

/**
 * The texts are cleared as soon as they are marked, and come back if the mark is refused.
 * @param {Child} controls
 * @param {ReturnType<typeof textTest>[]} tests
 * @param {() => Promise<unknown>} add
 */
function markForm(controls, tests, add) {
  const problem = h("p.error", { role: "alert" });
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const texts = tests.map(({ box }) => box.value);
    if (!texts.join("").trim()) return tests[0].box.focus();
    fill(problem);
    try {
      const adding = add();
      tests.forEach(({ setText }) => setText(""));
      await adding;
    } catch (error) {
      texts.forEach((text, index) => tests[index].box.value || tests[index].setText(text));
      fill(problem, error.message);
    }
  }
  return h("form.pattern", { onsubmit }, controls, problem);
}

/**
 * @param {string[]} columns
 * @param {AddMark} add
 */
export function productsByColumn(columns, add) {
  if (!columns.length) return null;
  const rows = h("div.pattern");
  /** @type {HTMLSelectElement[]} */
  const menus = [];
  /** @type {ReturnType<typeof textTest>[]} */
  const tests = [];
  function addRow() {
    const number = menus.length ? ` ${menus.length + 1}` : "";
    const unused = columns.find((name) => menus.every(({ value }) => value !== name));
    const [menu, test] = [
      select(asChoices(columns), unused, { "aria-label": `Column${number}` }),
      textTest(`Text${number}`),
    ];
    menus.push(menu);
    tests.push(test);
    rows.append(h("div.row", number && h("span", "and"), menu, test.controls));
    another.hidden = menus.length === columns.length;
  }
  const another = button("And another column", addRow, ".quiet");
  addRow();
  function mark() {
    const given = tests.map(({ glob }, index) => [menus[index].value, glob()]).filter(([, glob]) => glob);
    const products = Object.fromEntries(given);
    if (Object.keys(products).length < given.length) throw new Error("Each column can be tested only once.");
    return add({ products });
  }
  const form = markForm([rows, h("div.row", h("button", "Add these products"), another)], tests, mark);
  return h("details", h("summary", "By description, brand or another column"), form);
}

/**
 * @param {string[]} columns
 * @param {AddMark} add
 */
export function patternForm(columns, add) {
  const side = select(
    SIDES.map(([value, words]) => [value, `All rules that ${words}`]),
    "",
    { "aria-label": "Which rules" },
  );
  /** @type {[string, string][]} */
  const described = columns.map((name) => [name, `an item whose ${name}`]);
  const naming = columns.find((name) => /desc|name|title/i.test(name));
  const own = `an item whose ${naming ? "code" : "name"}`;
  const column = select([["", own], ...described], naming ?? "", { "aria-label": "Column to match" });
  const test = textTest("Pattern");
  const controls = [
    h("div.row.sides", side, column),
    h("div.row", test.controls, h("button", "Add pattern")),
  ];
  return markForm(controls, [test], () =>
    add({ match: { [side.value]: test.glob(), ...(column.value && { column: column.value }) } }),
  );
}
