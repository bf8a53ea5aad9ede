// A file's choices, which the service keeps. Each change is sent at once, and merged with those of other tabs.

import { getTagged, isPassing, put, RETRY_MS } from "../kit/api.js";
import { merged, same } from "../kit/json.js";
import { currentKey, forget, recall, store } from "../kit/session.js";

/** @import { Choices, Dataset } from "../types.js" */

export const CHANGED_ELSEWHERE =
  "This file's choices were also changed elsewhere. Check them before you go on.";

/**
 * One for each file, so that a change that is still on its way outlives its screen.
 * @type {Map<string, SavedChoices>}
 */
const opened = new Map();

addEventListener("beforeunload", (event) => {
  if (currentKey() && [...opened.values()].some(({ error }) => error && isPassing(error)))
    event.preventDefault();
});

export const saveAllChoices = () => Promise.all([...opened.values()].map((choices) => choices.save()));

export const forgetAllChoices = () => opened.clear();

/** It sends the event `change` when its content or state changes, and `elsewhere` when it has taken in another's. */
export class SavedChoices extends EventTarget {
  /** @type {Choices} */
  content;
  /** @type {(Error & { code?: unknown }) | null} */
  error = null;
  /** @type {Choices} */
  #stored;
  #tag = "";
  #key = currentKey();
  /** @type {Promise<void> | null} */
  #saving = null;

  /** @param {Dataset} dataset */
  constructor(dataset) {
    super();
    this.dataset = dataset;
    // What a reload caught on its way.
    [this.#stored, this.content] = recall(this.#unsentName) ?? [];
  }

  /** @param {Dataset} dataset */
  static async open(dataset) {
    const choices = opened.get(dataset.first_reading) ?? new SavedChoices(dataset);
    opened.set(dataset.first_reading, choices);
    choices.dataset = dataset;
    await choices.#saving;
    await choices.#takeIn();
    choices.save();
    return choices;
  }

  get isSaved() {
    return same(this.content, this.#stored);
  }

  /** @param {Partial<Choices>} changes */
  set(changes) {
    this.content = { ...this.content, ...changes };
    this.save();
    this.#announce();
  }

  /** Resolves once all is saved, or `error` says why not. */
  save() {
    return (this.#saving ??= this.#send().finally(() => {
      this.#saving = null;
      if (!this.isSaved && !this.error) this.save();
    }));
  }

  async #send() {
    try {
      while (!this.isSaved) await this.#sendOnce();
      this.error = null;
    } catch (error) {
      this.error = error;
      if (isPassing(error)) setTimeout(() => this.save(), RETRY_MS);
    }
    this.#announce();
  }

  async #sendOnce() {
    try {
      ({ value: this.#stored, tag: this.#tag } = await put(this.#path, this.content, this.#tag));
    } catch (error) {
      if (error.code !== "precondition_failed") throw error;
      if (await this.#takeIn()) this.dispatchEvent(new Event("elsewhere"));
    }
  }

  /** Resolves to whether that changed anything. */
  async #takeIn() {
    const { value, tag } = await getTagged(this.#path);
    const before = this.content;
    [this.content, this.#stored, this.#tag] = [merged(this.#stored, before, value), value, tag];
    return !same(before, this.content);
  }

  #announce() {
    if (this.#key !== currentKey()) return;
    if (this.isSaved) forget(this.#unsentName);
    else store(this.#unsentName, [this.#stored, this.content]);
    this.dispatchEvent(new Event("change"));
  }

  get #path() {
    return /** @type {const} */ (`/v1/datasets/${this.dataset.id}/draft`);
  }

  get #unsentName() {
    return `unsent.${this.dataset.first_reading}`;
  }
}
