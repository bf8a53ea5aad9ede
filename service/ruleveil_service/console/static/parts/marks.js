// The draft's `sensitive` list: rules ticked one by one, and patterns that take many.

import { previewMarks } from "../kit/api.js";
import { button, input, rule, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { handling, latestOnly, toast } from "../kit/feedback.js";
import { listed, number } from "../kit/format.js";

const SIDES = { consequent: "lead to", antecedent: "start from", any: "mention" };
const LISTED = 50;

const keyOf = ({ antecedent, consequent }) => JSON.stringify([antecedent.toSorted(), consequent.toSorted()]);
const isRule = (mark) => "antecedent" in mark;

export class Marks {
  #listeners = [];
  #matched = new Set();
  #ticked;

  constructor({ dataset, draft, signal }) {
    this.draft = draft;
    this.match = async (patterns, until = signal) => {
      const spec = { ...draft.thresholds, margin: draft.spec.margin, sensitive: patterns };
      return patterns.length ? (await previewMarks(dataset, spec, until)).selected.map(keyOf) : [];
    };
    this.rematch = latestOnly(signal, async (signal) => {
      const { patterns } = this;
      const keys = await this.match(patterns, signal);
      if (this.patterns.length > patterns.length) return this.rematch();
      this.#matched = new Set(keys);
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

  get count() {
    return new Set([...this.#ticked, ...this.#matched]).size;
  }

  isMatched = (sides) => this.#matched.has(keyOf(sides));
  isSecret = (sides) => this.#ticked.has(keyOf(sides)) || this.isMatched(sides);

  /** Calls the listener now, and after every change. */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  tick(rules, on) {
    const keys = new Set(rules.map(keyOf));
    const others = this.all.filter((mark) => !isRule(mark) || !keys.has(keyOf(mark)));
    this.#set(
      on ? [...others, ...rules.map(({ antecedent, consequent }) => ({ antecedent, consequent }))] : others,
    );
  }

  /** The service tries it first, so that a typing error is refused here. Resolves to the rules that it takes. */
  async addPattern(pattern) {
    const keys = await this.match([pattern]);
    this.#matched = new Set([...this.#matched, ...keys]);
    this.#set([...this.all, pattern]);
    return keys.length;
  }

  remove(mark) {
    this.#set(this.all.filter((other) => other !== mark));
    if (!isRule(mark)) this.rematch();
  }

  #set(sensitive) {
    this.draft.update({ sensitive });
    this.#ticked = new Set(sensitive.filter(isRule).map(keyOf));
    this.#listeners.forEach((listener) => listener());
  }
}

export function describeMark(mark) {
  if (isRule(mark)) return rule(mark);
  if (mark.itemset) return rule({ antecedent: [], consequent: mark.itemset });
  if (!mark.match) return h("span", "Rules made of common items");
  const conditions = Object.keys(SIDES)
    .filter((side) => mark.match[side])
    .map((side) => `${SIDES[side]} “${mark.match[side]}”`);
  return h("span", `Rules that ${listed(conditions)}`, mark.match.column && ` in ${mark.match.column}`);
}

export function marksCard({ dataset }, marks) {
  const list = h("ul.marks", { tabindex: -1 });
  const entry = (mark) => {
    const unmark = () => {
      marks.remove(mark);
      list.focus();
    };
    return h("li", describeMark(mark), button("×", unmark, ".remove", { "aria-label": "Unmark" }));
  };
  marks.watch(() => {
    const more = marks.all.length > LISTED && h("li.muted", `and ${number(marks.all.length - LISTED)} more`);
    const hint = h("li.muted", "Tick rules in the table, or take many at once with a pattern.");
    fill(list, marks.all.length ? [marks.all.slice(-LISTED).reverse().map(entry), more] : hint);
  });
  return h("section.card", h("h2", "Marked as secret"), patternForm(dataset, marks), list);
}

function patternForm({ summary }, marks) {
  const side = select(
    Object.entries(SIDES).map(([value, words]) => [value, `All rules that ${words}`]),
    "",
    { "aria-label": "Which rules" },
  );
  const labels = summary.layout === "long" ? summary.other_columns : [];
  const column = select([["", "an item"], ...labels.map((name) => [name, name])], "", {
    "aria-label": "Column to match",
    hidden: !labels.length,
  });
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
    const count = await marks.addPattern({
      match: { [side.value]: glob, column: column.value || undefined },
    });
    if (!count) toast("warn", "No rule matches that pattern at these thresholds.");
    text.value = "";
  });
  return h(
    "form.pattern",
    { onsubmit },
    h("div.row", side, column),
    h("div.row", text, h("button", "Add pattern")),
  );
}
