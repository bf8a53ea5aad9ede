// The draft's secrets, and what the service finds that they select.

import { Problem } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { latestOnly } from "../kit/feedback.js";
import { secretsInWords } from "../kit/format.js";
import { foresee, isRefusal } from "../spec/forecast.js";
import { reasonToUnlink, secrecyOf } from "../spec/secrecy.js";
import { isRule, markKey, marksBeyond, ruleKey, undirectedKey } from "../spec/spec.js";

/** @import { Forecast, Mark, Sides, Spec, StepContext } from "../types.js" */

export class Marks {
  /** @type {Forecast | null} */
  forecast = null;
  /**
   * Why the service would refuse these marks.
   * @type {Problem | null}
   */
  refusal = null;
  isChecking = false;
  /** Shows a check that could not be made. */
  trouble = h("div");
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Record<"selected" | "ticked" | "products", Set<string>>} */
  #keys = { selected: new Set(), ticked: new Set(), products: new Set() };

  /**
   * Rules that the user ticks are not sent for a check, which would have to follow every tick.
   * @param {StepContext} context
   * @param {boolean} ticksRules
   */
  constructor({ draft, signal }, ticksRules) {
    this.draft = draft;
    this.check = latestOnly({ signal, trouble: this.trouble }, async (signal) => {
      const sensitive = (draft.own.sensitive ?? []).filter((mark) => !ticksRules || !isRule(mark));
      [this.isChecking, this.refusal] = [true, null];
      this.#announce();
      try {
        const isNeeded = sensitive.length > 0 || draft.policy;
        this.forecast = isNeeded ? await foresee(draft, signal, { ...this.toCheck(), sensitive }) : null;
      } catch (error) {
        signal.throwIfAborted();
        this.forecast = null;
        if (!isRefusal(error)) throw error;
        this.refusal = error;
      } finally {
        if (!signal.aborted) {
          this.isChecking = false;
          this.#announce();
        }
      }
    });
    this.check();
  }

  get all() {
    return this.draft.spec.sensitive;
  }

  /**
   * The changes to the draft under which its marks are checked. If they need another method or secrecy, or the
   * proposed columns raise a question, the next step says so.
   * @returns {Partial<Spec>}
   */
  toCheck() {
    const { spec, hiders, proposal } = this.draft;
    const needsColumns = spec.views.length > 0 || spec.totals_by;
    return {
      hider: hiders.find((hider) => hider.default)?.id,
      options: {},
      ...(reasonToUnlink(spec) && { secrecy: "unlinked" }),
      ...(proposal?.isFirst && !needsColumns && { keep_columns: [], columns: {} }),
    };
  }

  /** Empty if the marks are not known to take anything. */
  get inWords() {
    const { selected, ticked, products } = this.#keys;
    if (!this.#unlinks) return secretsInWords(new Set([...ticked, ...selected]).size, products.size);
    const rules = [...this.all.filter(isRule), ...(this.forecast?.unlinked_rules ?? [])];
    return secretsInWords(new Set(rules.map(undirectedKey)).size, products.size);
  }

  /** Whether fewer rules are counted than were ticked, since unlinking a rule unlinks its reverse. */
  get countsReversesOnce() {
    return this.#unlinks && new Set(this.all.filter(isRule).map(undirectedKey)).size < this.#keys.ticked.size;
  }

  get #unlinks() {
    return secrecyOf(this.draft.spec, this.draft.hiders) === "unlinked";
  }

  /**
   * Whether something other than its own tick makes the rule secret.
   * @param {Sides} sides
   */
  isLocked = (sides) =>
    this.#keys.selected.has(ruleKey(sides)) ||
    [...sides.antecedent, ...sides.consequent].some((item) => this.#keys.products.has(item));

  /** @param {Sides} sides */
  isSecret = (sides) => this.#keys.ticked.has(ruleKey(sides)) || this.isLocked(sides);

  /**
   * Calls the listener now, and after every change.
   * @param {() => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /**
   * @param {Sides[]} rules
   * @param {boolean} on
   */
  tick(rules, on) {
    const keys = new Set(rules.map(ruleKey));
    const added = on ? rules.map(({ antecedent, consequent }) => ({ antecedent, consequent })) : [];
    this.#set([...this.all.filter((mark) => !keys.has(markKey(mark))), ...added]);
  }

  /**
   * The mark is saved at once, so going on cannot lose it. If the user is still here when the service finds a
   * typing error in it, it is taken back and this throws.
   * @param {Mark} mark
   */
  async add(mark) {
    if (!marksBeyond([mark], this.all).length) return;
    const wasFine = !this.isChecking && !this.refusal;
    this.#set([...this.all, mark]);
    const marks = this.all;
    await this.check();
    const { refusal } = this;
    if (!wasFine || refusal?.code !== "unknown_item" || this.all !== marks) return;
    this.#set(marks.filter((other) => markKey(other) !== markKey(mark)));
    this.check();
    // How the file was read is on the first step's screen.
    throw new Problem({
      code: refusal.code,
      detail: refusal.detail.replace(/\. The file was read as .*/s, ""),
    });
  }

  /** @param {Mark} mark */
  async remove(mark) {
    if (await this.draft.remove("sensitive", mark)) this.check();
  }

  /** The policy's marks stay. */
  clear() {
    this.#set([]);
    this.check();
  }

  /** @param {Mark[]} sensitive */
  #set(sensitive) {
    this.draft.update({ sensitive });
    this.#announce();
  }

  #announce() {
    this.#keys = {
      selected: new Set(this.forecast?.selected.map(ruleKey)),
      ticked: new Set(this.all.filter(isRule).map(ruleKey)),
      products: new Set(this.forecast?.products),
    };
    this.#listeners.forEach((listener) => listener());
  }
}
