// The choice of hider, and a form for its options made from their schema in the catalogue.

import { asChoices, badge, check, checks, field, input, numberInput, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { canUnlink, cautionsOf } from "./hiders.js";
import { acceptsThresholds, secrecyOf } from "./secrecy.js";

/** @import { Editor, JsonSchema, UpdateSpec } from "../types.js" */

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 */
export function hiderFields(editor, update) {
  const hiders = editor.hiders.filter((hider) => !hider.same_as || hider.id === editor.spec.hider);
  const cautions = h("div.row");
  const about = h("div.stack");
  /**
   * A cleared option is left to the service, whose default may depend on the secrecy.
   * @param {string} name
   * @param {unknown} value
   */
  const setOption = (name, value) => {
    const options = { ...editor.spec.options, [name]: value };
    if (value === null) delete options[name];
    update({ options });
    drawCautions();
  };
  const chosen = () => {
    const hider = hiders.find(({ id }) => id === editor.spec.hider);
    if (!hider) throw new Error(`the service has no hider ${editor.spec.hider}`);
    return hider;
  };
  const drawCautions = () => {
    const words = [
      !canUnlink(chosen()) && "Cannot hide from an analyst",
      ...cautionsOf(chosen(), editor.spec.options),
      chosen().can_fail && "May fail to hide a rule",
    ];
    return fill(
      cautions,
      words.map((caution) => caution && badge("warn", caution)),
    );
  };
  const draw = () => {
    const hider = chosen();
    const options = Object.entries(hider.options.properties ?? {}).map(([name, schema]) =>
      optionField(schema, editor.spec.options[name] ?? schema.default, (value) => setOption(name, value)),
    );
    fill(
      about,
      h("p", hider.summary, " ", !hider.default && h("small", hider.origin)),
      drawCautions(),
      options,
    );
  };
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = async ({ target }) => {
    const hider = target.value;
    const secrecy = secrecyOf(editor.spec, hiders);
    const givesUp = secrecy === "unlinked" && !canUnlink(hiders.find(({ id }) => id === hider));
    if (!givesUp || (await acceptsThresholds(hider, editor.spec)))
      update({ hider, options: {}, secrecy: givesUp ? "thresholds" : secrecy });
    target.value = editor.spec.hider;
    draw();
  };
  draw();
  /** @type {[string, string][]} */
  const choices = hiders.map((hider) => [hider.id, hider.default ? `${hider.id} (recommended)` : hider.id]);
  return [field("Hiding method", select(choices, editor.spec.hider, { onchange })), about];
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
  const box = input([value ?? []].flat().join(", "));
  box.oninput = () => set(numbersOrWord(box.value));
  return field(label, box, hint);
}

/** @param {string} text */
function numbersOrWord(text) {
  const numbers = text.split(",").map(Number);
  if (!text.trim() || numbers.some(Number.isNaN)) return text.trim() || null;
  return numbers.length > 1 ? numbers : numbers[0];
}
