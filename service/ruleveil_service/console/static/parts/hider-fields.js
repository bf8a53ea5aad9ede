// The choice of hider, and a form for its options made from their schema in the catalogue.

import { asChoices, check, checks, field, input, numberInput, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { acceptsThresholds, canUnlink, secrecyOf } from "./secrecy.js";

/** @import { Hider, JsonSchema, UpdateSpec } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/** @type {[flag: keyof Hider, words: string][]} */
const CAUTIONS = [
  ["invents_data", "Invents data"],
  ["edits_show", "The recipient sees the edits"],
  ["can_fail", "May fail to hide a rule"],
];

/**
 * @param {Draft} draft
 * @param {Hider[]} hiders
 * @param {UpdateSpec} update
 */
export function hiderFields(draft, hiders, update) {
  const about = h("div.stack");
  /**
   * A cleared option is left to the service, whose default may depend on the secrecy.
   * @param {string} name
   * @param {unknown} value
   */
  const setOption = (name, value) => {
    const options = { ...draft.spec.options, [name]: value };
    if (value === null) delete options[name];
    update({ options });
  };
  const draw = () => {
    const hider = hiders.find(({ id }) => id === draft.spec.hider);
    if (!hider) throw new Error(`the service has no hider ${draft.spec.hider}`);
    const cautions = CAUTIONS.filter(([flag]) => hider[flag]).map(([, words]) => h("span.badge.warn", words));
    if (!canUnlink(hider)) cautions.unshift(h("span.badge.warn", "Cannot hide from an analyst"));
    const options = Object.entries(hider.options.properties ?? {}).map(([name, schema]) =>
      optionField(schema, draft.spec.options[name] ?? schema.default, (value) => setOption(name, value)),
    );
    fill(
      about,
      h("p", hider.summary, " ", !hider.default && h("small", hider.origin)),
      cautions.length > 0 && h("div.row", cautions),
      options,
    );
  };
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = async ({ target }) => {
    const hider = target.value;
    const secrecy = secrecyOf(draft.spec, hiders);
    const givesUp = secrecy === "unlinked" && !canUnlink(hiders.find(({ id }) => id === hider));
    if (!givesUp || (await acceptsThresholds(hider, draft)))
      update({ hider, options: {}, secrecy: givesUp ? "thresholds" : secrecy });
    target.value = draft.spec.hider;
    draw();
  };
  draw();
  /** @type {[string, string][]} */
  const choices = hiders.map((hider) => [hider.id, hider.default ? `${hider.id} (recommended)` : hider.id]);
  return [field("Hiding method", select(choices, draft.spec.hider, { onchange })), about];
}

/**
 * @param {JsonSchema} schema
 * @param {any} value Of the type that the schema gives.
 * @param {(value: unknown) => void} set
 */
function optionField(schema, value, set) {
  const [label, hint] = [schema.title, schema.description?.replaceAll("`", "")];
  if (schema.enum)
    return field(
      label,
      select(asChoices(schema.enum), value, { onchange: ({ target }) => set(target.value) }),
      hint,
    );
  const listable = (schema.items ?? schema.anyOf?.[0].items)?.enum;
  if (listable)
    return h(
      "fieldset",
      h("legend", label),
      checks(asChoices(listable), value ?? [], (ticked) => set(ticked.length ? ticked : null)),
      h("small", hint),
    );
  if (schema.type === "boolean") return check(label, value, set, hint);
  if (schema.type === "integer" || schema.type === "number")
    return field(label, numberInput(value, { min: schema.minimum, max: schema.maximum }, set), hint);
  return field(
    label,
    input([value ?? []].flat().join(", "), { onchange: ({ target }) => set(numbersOrWord(target.value)) }),
    hint,
  );
}

/** @param {string} text */
function numbersOrWord(text) {
  const numbers = text.split(",").map(Number);
  if (!text.trim() || numbers.some(Number.isNaN)) return text.trim() || null;
  return numbers.length > 1 ? numbers : numbers[0];
}
