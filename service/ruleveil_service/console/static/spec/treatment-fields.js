// The controls that say how a column is sent: its treatment, and the products of a blank.

import { menu, setPending } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { showError } from "../kit/feedback.js";
import { inPlainWords } from "../kit/format.js";
import { keyOf } from "../kit/json.js";
import { selectorPicker } from "../parts/selector-picker.js";
import { ColumnChoices } from "./column-choices.js";
import { columnOf, isTreated, sendsNoMore, treatmentOf } from "./columns.js";
import { typingError } from "./forecast.js";
import { treatmentInWords, wayOf, WAYS, waysFor } from "./treatments.js";

/** @import { ColumnSpec, Editor, Selector, Spec } from "../types.js" */
/** @import { Way } from "./treatments.js" */
/** @typedef {{ change: (changes: Partial<Spec>) => void, recheck: (name: string) => void }} Table */

export class TreatmentFields {
  /** @type {string[]} */
  productColumns = [];
  /**
   * Blanks whose products have yet to be picked. Until then the whole column is blank.
   * @type {Map<string, "for" | "except">}
   */
  #unfinished = new Map();
  /**
   * What is wrong with a blank's products, by their `keyOf`.
   * @type {Map<string, string | null>}
   */
  #typingErrors = new Map();
  /** Set once the service has said that earlier files had a treatment which this one lacks. */
  mayEndTreatments = false;
  #editor;
  #choices;
  #table;
  #signal;

  /**
   * @param {Editor} editor
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(editor, table, signal) {
    this.#editor = editor;
    this.#choices = new ColumnChoices(editor);
    this.#table = table;
    this.#signal = signal;
  }

  /**
   * Stops waiting for the products of a column that no longer goes out.
   * @param {string} name
   */
  abandon(name) {
    this.#unfinished.delete(name);
  }

  /** @param {ColumnSpec} column */
  typingErrorIn = (column) => this.#typingErrors.get(keyOf(column.for ?? column.except));

  /** @param {string} name */
  of(name) {
    const { dataset, bound } = this.#editor;
    const given = this.#choices.given(name);
    const fitting = waysFor(dataset, name, this.#choices.role(name));
    if (!given.send && !(this.#choices.goesOut(name) && fitting.length)) return null;
    const way = this.#unfinished.get(name) ?? wayOf(given);
    const saved = columnOf(this.#editor.policy?.spec.columns, name);
    // Only `as_is` ends a treatment that earlier files had.
    /** @type {Way[]} */
    const plain = saved.send ? ["as_is"] : this.mayEndTreatments ? ["", "as_is"] : [""];
    const ways = [...new Set([...plain, ...fitting, wayOf(saved) || way, way])];
    const isLocked = Boolean(bound) && isTreated(saved);

    /** @type {(way: Way) => ColumnSpec} */
    const treatment = (way) => {
      if (way === wayOf(saved)) return treatmentOf(saved);
      if (way !== "for" && way !== "except") return { send: way || null };
      return { send: "blank", [way]: given.for ?? given.except };
    };
    /** @param {Way} way */
    const choose = (way) => {
      const chosen = treatment(way);
      if ((way === "for" || way === "except") && !chosen[way]) this.#unfinished.set(name, way);
      else this.#unfinished.delete(name);
      this.#table.change({ columns: this.#choices.withTreatment(name, chosen) });
    };
    const box = menu(
      `How to send ${name}`,
      ways.map((each) => [each, WAYS[each]]),
      way,
      choose,
    );
    ways.forEach((each, index) => {
      const isOtherBlank = (each === "for" || each === "except") && each !== wayOf(saved);
      box.options[index].disabled = isLocked && (isOtherBlank || !sendsNoMore(saved, treatment(each)));
    });
    setPending(
      box,
      this.#unfinished.has(name) && `Pick the products for ${name}, or send it in another way.`,
    );
    if (way !== "for" && way !== "except") return box;
    return [
      box,
      isLocked ? h("small", inPlainWords(treatmentInWords(given))) : this.#productPicker(name, way),
    ];
  }

  /**
   * @param {string} name
   * @param {"for" | "except"} way
   */
  #productPicker(name, way) {
    const source = { dataset: this.#editor.dataset, signal: this.#signal, columns: this.productColumns };
    const label = `Products for ${name}`;
    const picker = selectorPicker(source, label, this.#choices.given(name)[way], (products) => {
      if (products) this.#unfinished.delete(name);
      else this.#unfinished.set(name, way);
      this.#table.change({ columns: this.#choices.withTreatment(name, { send: "blank", [way]: products }) });
      if (products) this.#checkSpelling(name, products).catch(showError);
    });
    picker.dataset.control = label;
    return picker;
  }

  /**
   * A policy or an earlier release excuses products that match nothing, whose values would then go out.
   * @param {string} name
   * @param {Selector} products
   */
  async #checkSpelling(name, products) {
    const { dataset } = this.#editor;
    if (!dataset) return;
    this.#typingErrors.set(keyOf(products), await typingError(dataset, [{ products }], this.#signal));
    this.#table.recheck(name);
  }
}
