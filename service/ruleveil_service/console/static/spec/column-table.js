// The file's columns: what each is taken for, whether it goes out, and how.

import { button, check, link, menu, table } from "../kit/controls.js";
import { fill, find, h } from "../kit/dom.js";
import { latestOnly } from "../kit/feedback.js";
import { inPlainWords } from "../kit/format.js";
import { without } from "../kit/json.js";
import { productColumns } from "../parts/selector-picker.js";
import { ColumnChoices } from "./column-choices.js";
import { columnOf, isTreated, TIME_STEPS, withColumn } from "./columns.js";
import { keptColumns } from "./spec.js";
import { TreatmentFields } from "./treatment-fields.js";
import { sentAsInWords, treatmentInWords } from "./treatments.js";
import { keeping } from "./views.js";

/** @import { Child, Editor, Schemas, Spec, UpdateSpec } from "../types.js" */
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
  #choices;
  #treatments;
  /** @type {Map<string, HTMLElement>} */
  #outcomes = new Map();
  /** @type {Schemas["ReleasedColumn"][]} */
  #foreseen = [];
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
    this.#choices = new ColumnChoices(editor);
    this.#treatments = new TreatmentFields(
      editor,
      { change: (changes) => this.#change(changes), recheck: (name) => this.#drawOutcome(name) },
      signal,
    );
    this.draw();
    latestOnly({ signal, trouble: this.#trouble }, async () => {
      this.#treatments.productColumns = await productColumns({ dataset: editor.dataset, signal });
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
    if (!this.#treatments.mayEndTreatments && DROPS_TREATMENT.test(refusal?.detail ?? "")) {
      this.#treatments.mayEndTreatments = true;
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
      this.#change(on ? this.#choices.keepingAll() : keeping(this.#editor, [])),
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

  /** @param {string} name */
  #drawOutcome(name) {
    const cell = this.#outcomes.get(name);
    if (cell) fill(cell, this.#outcome(name));
  }

  #drawBrief() {
    const sent = [...this.#outcomes.keys()].filter((name) => this.#isSent(name));
    /** @param {string} name */
    const inWords = (name) => {
      const given = this.#choices.given(name);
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

  /**
   * The preview may know better than the spec.
   * @param {string} name
   */
  #isSent = (name) =>
    this.#foreseen.find((column) => column.name === name)?.released ?? this.#choices.goesOut(name);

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
      h("div.lines", this.#treatments.of(name)),
      outcome,
    ];
  }

  /** @param {string} name */
  #tick(name) {
    const { spec, dataset } = this.#editor;
    const label = check(h("bdi", name), this.#choices.goesOut(name), (on) => {
      if (!on) this.#treatments.abandon(name);
      this.#change(this.#choices.keeping(name, on));
    });
    const box = /** @type {HTMLInputElement} */ (find(label, "input"));
    const isOptional =
      dataset?.summary.other_columns.includes(name) || keptColumns(this.#editor).includes(name);
    box.disabled = spec.keep_columns === "all" || (Boolean(dataset) && !isOptional);
    box.dataset.control = `Send ${name}`;
    return label;
  }

  /** @param {string} name */
  #roleMenus(name) {
    const role = this.#choices.role(name);
    if (role === "key") return h("span.muted", "Id of the transaction");
    if (role === "item") return h("span.muted", "The items");
    if (!role) return null;
    const given = this.#choices.given(name);
    /** @param {object} changes */
    const correct = (changes) =>
      this.#change({ columns: withColumn(this.#editor.spec.columns, name, { ...given, ...changes }) });
    // Saying nothing would leave the role that the policy gives.
    const unsaid = columnOf(this.#editor.bound?.columns, name).role ?? this.#choices.found(name)?.role;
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

  /**
   * What will become of the column, by the preview if there is one.
   * @param {string} name
   * @returns {Child}
   */
  #outcome(name) {
    if (this.#choices.isMissing(name))
      return [h("small.error", `${this.#editor.dataset?.name} has no such column.`), this.#forgetting(name)];
    const foreseen = this.#foreseen.find((column) => column.name === name);
    const given = this.#choices.given(name);
    const isSent = this.#isSent(name);
    const how = foreseen ? sentAsInWords(foreseen.sent_as) : isTreated(given) && treatmentInWords(given);
    const { reason, doubt, formula, personal } = { reason: null, ...(foreseen ?? this.#choices.found(name)) };
    const concern = reason ?? doubt;
    const remark = concern
      ? inPlainWords(`it ${concern}`)
      : formula
        ? `Worked out again: ${formula}.`
        : personal && "It looks like the names or addresses of people.";
    const typo = this.#treatments.typingErrorIn(given);
    const isKnown = this.#editor.dataset || isSent;
    return [
      isKnown && (isSent ? `Sent${how ? `, ${how}` : ""}` : h("span.muted", "Left out")),
      typo && h("small.error", { role: "alert" }, typo),
      remark && h(isSent && concern ? "small.caution" : "small", remark),
      given.role &&
        given.role !== this.#choices.found(name)?.role &&
        h("small", "Its role is corrected. The copy is still checked."),
      !this.#choices.isAllowed(name) &&
        h("small.caution", "The policy does not allow this, so you will be asked to change it."),
    ];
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
