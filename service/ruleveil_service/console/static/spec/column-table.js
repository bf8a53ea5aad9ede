// The file's columns: what each is taken for, whether it goes out, and how.

import { button, check, link, select, setPending, table } from "../kit/controls.js";
import { fill, find, h } from "../kit/dom.js";
import { latestOnly, showError } from "../kit/feedback.js";
import { inPlainWords } from "../kit/format.js";
import { keyOf, omit, union, without } from "../kit/json.js";
import { productColumns, selectorPicker } from "../parts/selector-picker.js";
import {
  columnOf,
  isTreated,
  sendsNoMore,
  TIME_STEPS,
  TREATMENT_FIELDS,
  treatmentOf,
  vouchesForNoMore,
  withColumn,
} from "./columns.js";
import { typingError } from "./forecast.js";
import { usualTreatment } from "./proposal.js";
import { keptColumns } from "./spec.js";
import { sentAsInWords, treatmentInWords, wayOf, WAYS, waysFor } from "./treatments.js";
import { keeping } from "./views.js";

/** @import { Child, ColumnSpec, Editor, Schemas, Selector, Spec, UpdateSpec } from "../types.js" */
/** @import { Way } from "./treatments.js" */
/** @typedef {Schemas["ColumnRole"]["role"]} Role */

/** @type {Record<Exclude<Role, "key" | "item">, string>} */
const ROLES = {
  date: "Date of the sale",
  customer: "Customer",
  store: "Store",
  currency: "Currency",
  order_detail: "Detail of the order",
  product_detail: "Detail of the product",
  quantity: "Quantity",
  price: "Price",
  amount: "Amount of the line",
  line_detail: "Detail of the line",
  line_id: "Id of the line",
  reference: "Reference",
  derived: "Worked out from the lines",
  unknown: "Unknown, so left out",
};
/** @type {[string, string][]} */
const DATE_ORDERS = [
  ["", "As the dates show"],
  ["dmy", "Day first"],
  ["mdy", "Month first"],
  ["ymd", "Year first"],
];
/** How the service says that earlier files had a treatment which this one lacks. */
const DROPS_TREATMENT = /"send": "as_is"/;

export class ColumnTable {
  element = h("section.card", { "aria-label": "Columns", tabindex: -1 });
  /** What goes out, in one line that leads to the table. */
  brief = h("span");
  #editor;
  #update;
  #signal;
  /** @type {string[]} */
  #productColumns = [];
  /**
   * Blanks whose products have yet to be picked. Until then the whole column is blank.
   * @type {Map<string, "for" | "except">}
   */
  #unfinished = new Map();
  /** @type {Map<string, HTMLElement>} */
  #outcomes = new Map();
  /** @type {Schemas["ReleasedColumn"][]} */
  #foreseen = [];
  /**
   * What is wrong with a blank's products, by their `keyOf`.
   * @type {Map<string, string | null>}
   */
  #typingErrors = new Map();
  #mayEndTreatments = false;
  #refusal = h("p.error");
  #trouble = h("div");

  /**
   * @param {Editor} editor
   * @param {UpdateSpec} update
   * @param {AbortSignal} signal
   */
  constructor(editor, update, signal) {
    this.#editor = editor;
    this.#update = update;
    this.#signal = signal;
    this.draw();
    latestOnly({ signal, trouble: this.#trouble }, async () => {
      this.#productColumns = await productColumns({ dataset: editor.dataset, signal });
      if (this.element.querySelector(".selector")) this.draw();
    })();
  }

  /**
   * Shows what a preview says of each column, or why it was refused. No control that is in use is redrawn.
   * @param {Schemas["ReleasedColumn"][]} columns
   * @param {Error & { detail?: string }} [refusal]
   */
  foresee(columns, refusal) {
    this.#foreseen = columns;
    fill(this.#refusal, /column/.test(refusal?.detail ?? "") && refusal?.message);
    if (!this.#mayEndTreatments && DROPS_TREATMENT.test(refusal?.detail ?? "")) {
      this.#mayEndTreatments = true;
      this.draw();
    }
    for (const [name, cell] of this.#outcomes) fill(cell, this.#outcome(name)).classList.remove("stale");
    this.#drawBrief();
  }

  /** The focus stays on its control. */
  draw() {
    const { spec, dataset, policy, bound, proposal } = this.#editor;
    const summary = dataset?.summary;
    const key = (summary?.roles ?? []).filter(({ role }) => role === "key" || role === "item");
    // A policy may name columns that this file lacks, and the user must be able to take them out.
    const names = new Set([
      ...key.map(({ name }) => name),
      ...(summary?.other_columns ?? []),
      ...(summary?.nested_columns ?? []),
      ...keptColumns(this.#editor),
      ...Object.keys(spec.columns),
    ]);
    const all = check("All that can be vouched for, in later files too", spec.keep_columns === "all", (on) =>
      this.#change(on ? this.#keepingAll() : keeping(this.#editor, [])),
    );
    find(all, "input").dataset.control = "all";
    const hasChoice = !summary || names.size > key.length;
    const isTreatedByPolicy = Object.values(bound?.columns ?? {}).some(isTreated);
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    const control = focused && focused.closest("[data-control]")?.getAttribute("data-control");
    this.#outcomes.clear();
    this.element.hidden = Boolean(summary) && !names.size;
    fill(
      this.element,
      h("h2", "Columns"),
      h(
        "p.muted",
        "Each column that goes out gives the recipient another way to look. ",
        !dataset &&
          "No file is at hand, so only the columns that the policy names are listed. The id of the transaction and the items always go out.",
        proposal?.isFirst &&
          "For a new recipient, quantity, price and date are proposed, and pseudonyms for ids.",
        proposal && !proposal.isFirst && "Those of their last file are proposed.",
        isTreatedByPolicy && [
          "One file can send less than its policy. To undo a pseudonym, a coarser time or a blank, ",
          link("change the policy", `/policies/${policy?.id}`),
          ".",
        ],
      ),
      names.size > 0 &&
        table(
          ["Goes out", "Role", "How", "In the copy"],
          [...names].map((name) => this.#row(name)),
          ".roles",
        ),
      this.#refusal,
      this.#trouble,
      hasChoice && all,
    );
    this.#drawBrief();
    const controls = [...this.element.querySelectorAll("[data-control]")];
    const again = controls.find((each) => each.getAttribute("data-control") === control);
    /** @type {HTMLElement | undefined} */ (again?.querySelector("input") ?? again)?.focus();
  }

  #drawBrief() {
    const sent = [...this.#outcomes.keys()].filter((name) => this.#isSent(name));
    /** @param {string} name */
    const inWords = (name) => {
      const given = this.#given(name);
      return isTreated(given) ? `${name} (${treatmentInWords(given)})` : name;
    };
    const show = () => {
      this.element.scrollIntoView();
      this.element.focus();
    };
    fill(this.brief, sent.map(inWords).join(", "), " ", button("Change the columns", show, ".quiet"));
  }

  /** @param {Partial<Spec>} changes */
  #change(changes) {
    this.#update(changes);
    const wasForeseen = this.#foreseen.length > 0;
    this.#foreseen = [];
    this.draw();
    if (wasForeseen) this.#outcomes.forEach((cell) => cell.classList.add("stale"));
  }

  /** @type {(name: string) => ColumnSpec} */
  #given = (name) => columnOf(this.#editor.spec.columns, name);

  /** @param {string} name */
  #found = (name) => this.#editor.dataset?.summary.roles?.find((column) => column.name === name);

  /** @param {string} name */
  #role = (name) => this.#given(name).role ?? this.#found(name)?.role;

  /** @param {string} name */
  #isNested = (name) => Boolean(this.#editor.dataset?.summary.nested_columns?.includes(name));

  /** @param {string} name */
  #isMissing(name) {
    const summary = this.#editor.dataset?.summary;
    if (!summary) return false;
    return ![...summary.columns, ...(summary.path_columns ?? [])].includes(name) && !this.#isNested(name);
  }

  /** @param {string} name */
  #goesOut(name) {
    const role = this.#role(name);
    if (role === "key" || role === "item") return true;
    if (this.#isNested(name)) return role !== "unknown" && !this.#found(name)?.doubt;
    return keptColumns(this.#editor).includes(name);
  }

  /**
   * The preview may know better than the spec.
   * @param {string} name
   */
  #isSent = (name) => this.#foreseen.find((column) => column.name === name)?.released ?? this.#goesOut(name);

  /**
   * @param {string} name
   * @returns {Child[]}
   */
  #row(name) {
    const outcome = h("div", this.#outcome(name));
    this.#outcomes.set(name, outcome);
    return [
      this.#tick(name),
      h("div.lines", this.#roleMenus(name)),
      h("div.lines", this.#treatmentFields(name)),
      outcome,
    ];
  }

  /** @param {string} name */
  #tick(name) {
    const { spec, dataset } = this.#editor;
    const label = check(h("bdi", name), this.#goesOut(name), (on) => this.#change(this.#keeping(name, on)));
    const box = /** @type {HTMLInputElement} */ (find(label, "input"));
    const isOptional =
      dataset?.summary.other_columns.includes(name) || keptColumns(this.#editor).includes(name);
    box.disabled = spec.keep_columns === "all" || (Boolean(dataset) && !isOptional);
    box.dataset.control = `Send ${name}`;
    return label;
  }

  /**
   * An id gets a pseudonym as it is ticked. A treatment that no policy has goes with its column.
   * @param {string} name
   * @param {boolean} isKept
   * @returns {Partial<Spec>}
   */
  #keeping(name, isKept) {
    const editor = this.#editor;
    const kept = keptColumns(editor);
    if (isKept)
      return { ...keeping(editor, union(kept, [name])), columns: this.#withUsualTreatments([name]) };
    this.#unfinished.delete(name);
    const saved = treatmentOf(columnOf(editor.policy?.spec.columns, name));
    return { ...keeping(editor, without(kept, [name])), columns: this.#withTreatment(name, saved) };
  }

  /** @returns {Partial<Spec>} */
  #keepingAll() {
    const { spec, dataset } = this.#editor;
    const added = without(
      keptColumns({ spec: { ...spec, keep_columns: "all" }, dataset }),
      keptColumns(this.#editor),
    );
    return { keep_columns: "all", columns: this.#withUsualTreatments(added) };
  }

  /**
   * For a new recipient, or one who has pseudonyms. A column that their policy already sends stays as it is.
   * @param {string[]} names
   */
  #withUsualTreatments(names) {
    const { spec, dataset, proposal, policy } = this.#editor;
    const hasPseudonyms = Object.values(spec.columns).some(({ send }) => send === "pseudonym");
    const sent = policy?.spec.keep_columns ?? [];
    if (!dataset || sent === "all" || !(proposal?.isFirst || hasPseudonyms)) return spec.columns;
    return without(names, sent).reduce(
      (columns, name) =>
        withColumn(columns, name, {
          ...usualTreatment(dataset, name, this.#role(name)),
          ...this.#given(name),
        }),
      spec.columns,
    );
  }

  /** @type {(name: string, treatment: ColumnSpec) => Spec["columns"]} */
  #withTreatment = (name, treatment) =>
    withColumn(this.#editor.spec.columns, name, {
      ...omit(this.#given(name), TREATMENT_FIELDS),
      ...treatment,
    });

  /** @param {string} name */
  #roleMenus(name) {
    const role = this.#role(name);
    if (role === "key") return h("span.muted", "Id of the transaction");
    if (role === "item") return h("span.muted", "The items");
    if (!role) return null;
    const given = this.#given(name);
    /** @param {object} changes */
    const correct = (changes) =>
      this.#change({ columns: withColumn(this.#editor.spec.columns, name, { ...given, ...changes }) });
    // Saying nothing would leave the role that the policy gives.
    const unsaid = columnOf(this.#editor.bound?.columns, name).role ?? this.#found(name)?.role;
    return [
      menu(`Role of ${name}`, Object.entries(ROLES), role, (value) =>
        correct({ role: value === unsaid ? null : value }),
      ),
      (role === "date" || TIME_STEPS.some((step) => step === given.send)) &&
        menu(`Order of ${name}`, DATE_ORDERS, given.date_order ?? "", (value) =>
          correct({ date_order: value || null }),
        ),
    ];
  }

  /** @param {string} name */
  #treatmentFields(name) {
    const { dataset, bound } = this.#editor;
    const given = this.#given(name);
    const fitting = waysFor(dataset, name, this.#role(name));
    if (!given.send && !(this.#goesOut(name) && fitting.length)) return null;
    const way = this.#unfinished.get(name) ?? wayOf(given);
    const saved = columnOf(this.#editor.policy?.spec.columns, name);
    // Only `as_is` ends a treatment that earlier files had.
    /** @type {Way[]} */
    const plain = saved.send ? ["as_is"] : this.#mayEndTreatments ? ["", "as_is"] : [""];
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
      this.#change({ columns: this.#withTreatment(name, chosen) });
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
    const source = { dataset: this.#editor.dataset, signal: this.#signal, columns: this.#productColumns };
    const label = `Products for ${name}`;
    const picker = selectorPicker(source, label, this.#given(name)[way], (products) => {
      if (products) this.#unfinished.delete(name);
      else this.#unfinished.set(name, way);
      this.#change({ columns: this.#withTreatment(name, { send: "blank", [way]: products }) });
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
    const cell = this.#outcomes.get(name);
    if (cell) fill(cell, this.#outcome(name));
  }

  /**
   * What will become of the column, by the preview if there is one.
   * @param {string} name
   * @returns {Child}
   */
  #outcome(name) {
    if (this.#isMissing(name))
      return [h("small.error", `${this.#editor.dataset?.name} has no such column.`), this.#forgetting(name)];
    const foreseen = this.#foreseen.find((column) => column.name === name);
    const given = this.#given(name);
    const isSent = this.#isSent(name);
    const how = foreseen ? sentAsInWords(foreseen.sent_as) : isTreated(given) && treatmentInWords(given);
    const { reason, doubt, formula, personal } = { reason: null, ...(foreseen ?? this.#found(name)) };
    const concern = reason ?? doubt;
    const remark = concern
      ? inPlainWords(`it ${concern}`)
      : formula
        ? `Worked out again: ${formula}.`
        : personal && "It looks like the names or addresses of people.";
    const typo = this.#typingErrors.get(keyOf(given.for ?? given.except));
    const isKnown = this.#editor.dataset || isSent;
    return [
      isKnown && (isSent ? `Sent${how ? `, ${how}` : ""}` : h("span.muted", "Left out")),
      typo && h("small.error", { role: "alert" }, typo),
      remark && h(isSent && concern ? "small.caution" : "small", remark),
      given.role &&
        given.role !== this.#found(name)?.role &&
        h("small", "Its role is corrected. The copy is still checked."),
      !this.#isAllowed(name) &&
        h("small.caution", "The policy does not allow this, so you will be asked to change it."),
    ];
  }

  /** @param {string} name */
  #isAllowed(name) {
    const { bound, spec, dataset } = this.#editor;
    if (!bound) return true;
    const allowed = bound.keep_columns ?? [];
    const isAsked =
      spec.keep_columns === "all"
        ? dataset?.summary.other_columns.includes(name)
        : spec.keep_columns.includes(name);
    const isAdded = isAsked && allowed !== "all" && !allowed.includes(name);
    return !isAdded && vouchesForNoMore(columnOf(bound.columns, name), this.#given(name));
  }

  /**
   * Takes a column that the file lacks out of the spec, unless only the policy's own page can.
   * @param {string} name
   */
  #forgetting(name) {
    const editor = this.#editor;
    const { columns, keep_columns } = editor.spec;
    if (!Object.hasOwn(columns, name) || Object.hasOwn(editor.bound?.columns ?? {}, name)) return null;
    const kept = keep_columns !== "all" && keeping(editor, without(keep_columns, [name]));
    const forget = () => this.#change({ ...kept, columns: withColumn(columns, name, {}) });
    return button("Take it out", forget, ".quiet", { "aria-label": `Take out ${name}` });
  }
}

/**
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => void} onChange
 */
const menu = (label, choices, chosen, onChange) =>
  select(choices, chosen, {
    "aria-label": label,
    "data-control": label,
    onchange: ({ target }) => onChange(choices[target.selectedIndex][0]),
  });
