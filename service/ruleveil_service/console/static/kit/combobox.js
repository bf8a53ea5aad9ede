// A text box that offers what matches. It never guesses: text that fits no single offer stays, and stops the step.

import { input, setPending } from "./controls.js";
import { fill, h } from "./dom.js";
import { latestOnly } from "./feedback.js";

/** @import { Child } from "../types.js" */

/**
 * `isMeant` says that the text can stand for nothing else, so that Enter picks it.
 * @template Value
 * @typedef {{ value: Value, label: Child, isMeant?: boolean }} Offer
 */

let count = 0;

/**
 * @template Value
 * @param {object} options
 * @param {string} options.label
 * @param {string} [options.placeholder]
 * @param {AbortSignal} options.signal
 * @param {(text: string, signal: AbortSignal) => Promise<Offer<Value>[]>} options.search
 * @param {(value: Value) => unknown} options.onPick
 * @param {boolean} [options.isChoice] False if text that is left in it does no harm, as in a filter.
 */
export function combobox({ label, placeholder = label, signal, search, onPick, isChoice = true }) {
  const id = `offers-${count++}`;
  const list = h("ul.options", {
    id,
    role: "listbox",
    hidden: true,
    onmousedown: (event) => event.preventDefault(),
  });
  const box = input("", { role: "combobox", placeholder, "aria-label": label, "aria-controls": id });
  const trouble = h("div");
  /** @type {Offer<Value>[]} */
  let offers = [];
  let active = -1;
  /** @type {Promise<void> | undefined} */
  let searching;

  const find = latestOnly({ signal, trouble }, async (signal) => {
    offers = [];
    offers = await search(box.value.trim(), signal);
    active = offers.findIndex(({ isMeant }) => isMeant);
    draw(document.activeElement === box);
  });

  /** @param {boolean} open */
  function draw(open) {
    /** @type {(offer: Offer<Value>, index: number) => HTMLElement} */
    const option = (offer, index) =>
      h(
        "li",
        {
          id: `${id}-${index}`,
          role: "option",
          "aria-selected": `${index === active}`,
          onclick: () => pick(offer),
        },
        offer.label,
      );
    fill(list, offers.length ? offers.map(option) : h("li.muted", "Nothing has that in its name")).hidden =
      !open;
    box.ariaExpanded = String(open);
    box.setAttribute("aria-activedescendant", open && active >= 0 ? `${id}-${active}` : "");
  }

  function notePending() {
    const text = box.value.trim();
    setPending(
      box,
      isChoice && text !== "" && `“${text}” is typed but not picked. Pick it from the list, or clear it.`,
    );
  }

  /** @param {Offer<Value>} offer */
  function pick({ value }) {
    box.value = "";
    [offers, active] = [[], -1];
    notePending();
    draw(false);
    onPick(value);
  }

  box.oninput = box.onclick = () => {
    notePending();
    searching = find();
  };
  box.onblur = () => draw(false);
  box.onkeydown = async (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") draw(false);
    if (!move && event.key !== "Enter") return;
    event.preventDefault();
    await searching;
    if (!move && offers[active]) pick(offers[active]);
    else if (list.hidden || !offers.length) searching = find();
    else if (move) {
      active = (Math.max(active, move < 0 ? 0 : -1) + move + offers.length) % offers.length;
      draw(true);
    }
  };
  draw(false);
  return h("div.combobox", box, list, trouble);
}
