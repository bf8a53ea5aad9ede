import { fill, h } from "./dom.js";
import { handling } from "./feedback.js";

/** @import { Attributes, Child, Sides, Tone } from "../types.js" */

/**
 * @param {Child} label
 * @param {(event: Event) => unknown} work
 * @param {string} [style]
 * @param {Attributes} [attributes]
 */
export const button = (label, work, style = "", attributes = {}) =>
  /** @type {HTMLButtonElement} */ (
    h(`button${style}`, { type: "button", onclick: handling(work), ...attributes }, label)
  );

/**
 * @param {Child} label
 * @param {string} path
 */
export const link = (label, path, style = "") => h(`a${style}`, { href: `#${path}` }, label);

/**
 * @param {Child} label
 * @param {Child} control
 * @param {string} [hint]
 */
export const field = (label, control, hint) =>
  h("label.field", h("span", label), control, hint && h("small", hint));

/**
 * @param {string | number | null | undefined} value
 * @param {Attributes<HTMLInputElement>} [attributes]
 */
export const input = (value, attributes = {}) => h("input", { value, autocomplete: "off", ...attributes });

/**
 * @param {string | undefined} name
 * @param {{ maxLength?: number }} schema
 */
export const nameInput = (name, { maxLength }) =>
  input(name, { required: true, pattern: ".*\\S.*", maxlength: maxLength });

/** @type {(names: string[]) => [string, string][]} */
export const asChoices = (names) => names.map((name) => [name, name]);

/**
 * `choices` are pairs of a value and its label.
 * @template {string | number | boolean | null} Value
 * @param {[Value, string][]} choices
 * @param {Value | null | undefined} chosen
 * @param {Attributes<HTMLSelectElement>} [attributes]
 */
export const select = (choices, chosen, attributes = {}) =>
  h(
    "select",
    attributes,
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} [onChange]
 */
export function check(label, checked, onChange = () => {}, hint = "") {
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return h("label.check", box, h("span", label, hint && h("small", hint)));
}

/**
 * A box for each `[value, label, hint]`. `onChange` gets the values that are then ticked.
 * @param {[value: string, label: string, hint?: string][]} choices
 * @param {string[]} chosen
 * @param {(values: string[]) => unknown} onChange
 */
export function checks(choices, chosen, onChange) {
  const ticked = new Set(chosen);
  /** @type {(value: string) => (on: boolean) => void} */
  const toggle = (value) => (on) => {
    ticked[on ? "add" : "delete"](value);
    onChange([...ticked]);
  };
  return h(
    "div.checks",
    choices.map(([value, label, hint]) => check(label, ticked.has(value), toggle(value), hint)),
  );
}

/**
 * Calls back with the number, or null for a blank, at each keystroke, so that nothing changes when focus leaves.
 * While the text is not valid, the field says why, and the number from before the edit stands.
 * @param {number | null | undefined} value
 * @param {Attributes<HTMLInputElement>} attributes
 * @param {(value: number | null) => void} onChange
 */
export function numberInput(value, attributes, onChange) {
  const [box, problem] = [input(value, { type: "number", step: "any", ...attributes }), h("small.error")];
  const read = () => (box.value ? box.valueAsNumber : null);
  let before = value ?? null;
  box.onchange = () => box.validity.valid && (before = read());
  box.oninput = () => {
    const { min, max, step } = box;
    const range = max && Number(max) < 2 ** 31 - 1 ? `from ${min || 0} to ${max}` : `of ${min || 0} or more`;
    box.setCustomValidity("");
    const reason = box.validity.valid ? "" : `Give a ${step === "1" ? "whole " : ""}number ${range}.`;
    box.setCustomValidity(reason);
    fill(problem, reason);
    onChange(reason ? before : read());
  };
  return [box, problem];
}

/**
 * As `numberInput`, but a blank is not valid.
 * @param {number | null | undefined} value
 * @param {Attributes<HTMLInputElement>} attributes
 * @param {(value: number) => void} onChange
 */
export const requiredNumberInput = (value, attributes, onChange) =>
  numberInput(value, { required: true, ...attributes }, (typed) => typed !== null && onChange(typed));

/**
 * Sets the reason why the user cannot go on, or clears it.
 * @param {HTMLElement} control
 * @param {string | false} reason
 */
export function setPending(control, reason) {
  if (reason) control.dataset.pending = reason;
  else delete control.dataset.pending;
}

/** @type {(tone: Tone | "", text: Child) => HTMLElement} */
export const badge = (tone, text) => h(tone ? `span.badge.${tone}` : "span.badge", text);

/** @param {[name: string, value: Child][]} entries */
export const facts = (entries) =>
  h(
    "dl.facts",
    entries.map(([name, value]) => value && [h("dt", name), h("dd", value)]),
  );

/**
 * @param {string[]} titles
 * @param {Child[][]} rows
 */
export const table = (titles, rows, style = "") =>
  h(
    `table${style}`,
    h(
      "thead",
      h(
        "tr",
        titles.map((title) => (title ? h("th", title) : h("td"))),
      ),
    ),
    h(
      "tbody",
      rows.map((cells) => tableRow(titles, cells)),
    ),
  );

/**
 * Each cell after the first carries its title, for a screen too narrow for the head. A short row's last cell
 * spans the rest.
 * @param {string[]} titles
 * @param {Child[]} cells
 */
export const tableRow = (titles, cells) =>
  h(
    "tr",
    cells.map((cell, index) => {
      const colspan = index === cells.length - 1 && cells.length < titles.length && titles.length - index;
      return h("td", { "data-label": (index > 0 && titles[index]) || null, colspan }, cell);
    }),
  );

/**
 * @param {string} label
 * @param {() => unknown} onRemove
 * @param {Child} [shown]
 */
export const chip = (label, onRemove, shown = h("bdi", label)) =>
  h("span.item", shown, button("×", onRemove, ".remove", { "aria-label": `Remove ${label}` }));

/**
 * @param {string} title
 * @param {Child} detail
 * @param {Child[]} actions
 */
export const heading = (title, detail, ...actions) =>
  h("header.heading", h("div", h("h1", title), detail && h("p.muted", detail)), h("div.row", actions));

/** @type {(code: string, name: string) => Child} */
export const described = (code, name) => [h("bdi", name), " ", h("small", h("bdi", code))];

/**
 * An item's code, which `showNames` can find.
 * @param {string} code
 */
export const itemCode = (code, text = code) => h("span", { "data-item": code }, h("bdi", text));

/**
 * @param {string} name
 * @param {Record<string, string>} [descriptions]
 */
export const item = (name, descriptions = {}) =>
  h("span.item", Object.hasOwn(descriptions, name) ? described(name, descriptions[name]) : itemCode(name));

/**
 * @param {Sides} sides
 * @param {Record<string, string>} [descriptions]
 */
export function rule({ antecedent, consequent }, descriptions) {
  /** @param {string[]} names */
  const side = (names) => names.map((name) => item(name, descriptions));
  if (!antecedent.length) return h("span.rule", side(consequent), h("span.muted", "together"));
  return h(
    "span.rule",
    side(antecedent),
    h("span.arrow", { role: "img", "aria-label": "leads to" }, "→"),
    side(consequent),
  );
}

/**
 * @param {string} label
 * @param {Child} table
 */
export const scrolling = (label, table) =>
  h("div.scroll", { role: "region", "aria-label": label, tabindex: 0 }, table);

/**
 * A `select` that is named by its label, and is found by it again after a redraw.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => void} onChange
 */
export const menu = (label, choices, chosen, onChange) =>
  select(choices, chosen, {
    "aria-label": label,
    "data-control": label,
    onchange: ({ target }) => onChange(choices[target.selectedIndex][0]),
  });
