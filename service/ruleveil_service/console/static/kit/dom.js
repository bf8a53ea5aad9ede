// Strings only ever become text nodes or attribute values, so a user's text cannot become markup.

/** @import { Attributes, Child, ElementOf } from "../types.js" */

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function present(child) {
  if (Array.isArray(child)) return child.flatMap(present);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [String(child)] : [];
}

/**
 * `h("a.button", {href}, "Open")`. The attributes are optional, and `onclick` and the like take functions.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {[first?: Attributes<ElementOf<Selector>> | Child, ...rest: Child[]]} children
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = /** @type {ElementOf<Selector>} */ (document.createElement(tag));
  const attributes = /** @type {Attributes} */ (children[0]?.constructor === Object ? children.shift() : {});
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, /** @type {Child[]} */ (children));
}

/**
 * Replaces an element's children. Lists are flattened, and `false`, `null` and `""` are left out.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/**
 * The first match of a selector that is known to have one.
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function find(parent, selector) {
  const element = parent.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`nothing matches ${selector}`);
  return element;
}

/** @param {string} path */
export function go(path) {
  location.hash = path;
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const LONGEST_PRESS_MS = 1500;
/** @type {Promise<unknown>} */
let released = Promise.resolve();

addEventListener(
  "pointerdown",
  () => {
    released = new Promise((resolve) => {
      // The click follows the release, and an open menu may swallow both.
      for (const type of ["pointerup", "pointercancel"])
        addEventListener(type, () => setTimeout(resolve), { once: true, capture: true });
      setTimeout(resolve, LONGEST_PRESS_MS);
    });
  },
  { capture: true },
);

/** A click is lost if its target moves between press and release, so late changes to the page wait for this. */
export const pointerReleased = () => released;

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}
