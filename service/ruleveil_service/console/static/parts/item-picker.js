import { get } from "../kit/api.js";
import { chip, input, itemCode } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { latestOnly } from "../kit/feedback.js";
import { number } from "../kit/format.js";
import { showNames } from "./product-names.js";

/** @import { Schemas, StepContext } from "../types.js" */

/**
 * A combobox that searches the dataset's items, and a chip for each one picked.
 * @param {StepContext} context
 * @param {string} label
 * @param {string[]} chosen
 * @param {(items: string[]) => void} onChange
 */
export function itemPicker({ dataset, signal }, label, chosen, onChange) {
  const id = `options-${label.replace(/\W/g, "")}`;
  const list = h("ul.options", {
    id,
    role: "listbox",
    hidden: true,
    onmousedown: (event) => event.preventDefault(),
  });
  const chips = h("span.rule");
  const box = input("", {
    role: "combobox",
    placeholder: label,
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
  });
  /** @type {Schemas["ItemCount"][]} */
  let found = [];
  let active = 0;
  /** @type {Promise<void> | undefined} */
  let searching;

  const search = latestOnly(signal, async (signal) => {
    const page = await get(`/v1/datasets/${dataset.id}/items`, { q: box.value.trim(), limit: 8 }, { signal });
    found = page.data.filter(({ item }) => !chosen.includes(item));
    active = Math.max(
      0,
      found.findIndex(({ item }) => item === box.value.trim()),
    );
    drawOptions(document.activeElement === box);
  });

  /** @param {boolean} open */
  function drawOptions(open) {
    /** @type {(found: Schemas["ItemCount"], index: number) => HTMLElement} */
    const option = ({ item, count }, index) => {
      const attributes = { id: `${id}-${index}`, role: "option", "aria-selected": `${index === active}` };
      return h(
        "li",
        { ...attributes, onclick: () => change([...chosen, item]) },
        itemCode(item),
        h("small", number(count)),
      );
    };
    fill(list, found.length ? found.map(option) : h("li.muted", "No item has that in its name")).hidden =
      !open;
    if (open) showNames(list, signal);
    box.ariaExpanded = String(open);
    box.setAttribute("aria-activedescendant", open && found.length ? `${id}-${active}` : "");
  }

  function drawChips() {
    /** @param {string} item */
    const picked = (item) =>
      chip(item, () => change(chosen.filter((other) => other !== item)), itemCode(item));
    showNames(fill(chips, chosen.map(picked)), signal);
    return chips;
  }

  /** @param {string[]} items */
  function change(items) {
    chosen = items;
    box.value = "";
    box.focus();
    drawOptions(false);
    drawChips();
    onChange(items);
  }

  /** @param {KeyboardEvent} event */
  async function onKey(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") drawOptions(false);
    if (!move && event.key !== "Enter") return;
    event.preventDefault();
    await searching;
    if (list.hidden || !found.length) searching = search();
    else if (!move) change([...chosen, found[active].item]);
    else {
      active = (active + move + found.length) % found.length;
      drawOptions(true);
    }
  }

  box.oninput = box.onclick = () => (searching = search());
  box.onblur = () => {
    box.value = ""; // Text left behind would look as if it had been picked.
    drawOptions(false);
  };
  box.onkeydown = onKey;
  return h("div.row", h("div.combobox", box, list), drawChips());
}
