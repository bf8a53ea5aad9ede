// What an editor's spec and file say of each column, and the spec's changes when one is ticked.

import { omit, union, without } from "../kit/json.js";
import { columnOf, TREATMENT_FIELDS, treatmentOf, vouchesForNoMore, withColumn } from "./columns.js";
import { usualTreatment } from "./proposal.js";
import { keptColumns } from "./spec.js";
import { keeping } from "./views.js";

/** @import { ColumnSpec, Editor, Spec } from "../types.js" */

export class ColumnChoices {
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /** @type {(name: string) => ColumnSpec} */
  given = (name) => columnOf(this.#editor.spec.columns, name);

  /** @param {string} name */
  found = (name) => this.#editor.dataset?.summary.roles?.find((column) => column.name === name);

  /** @param {string} name */
  role = (name) => this.given(name).role ?? this.found(name)?.role;

  /** @param {string} name */
  #isNested = (name) => Boolean(this.#editor.dataset?.summary.nested_columns?.includes(name));

  /** @param {string} name */
  isMissing(name) {
    const summary = this.#editor.dataset?.summary;
    if (!summary) return false;
    return ![...summary.columns, ...(summary.path_columns ?? [])].includes(name) && !this.#isNested(name);
  }

  /** @param {string} name */
  goesOut(name) {
    const role = this.role(name);
    if (role === "key" || role === "item") return true;
    if (this.#isNested(name)) return role !== "unknown" && !this.found(name)?.doubt;
    return keptColumns(this.#editor).includes(name);
  }

  /** @param {string} name */
  isAllowed(name) {
    const { bound, spec, dataset } = this.#editor;
    if (!bound) return true;
    const allowed = bound.keep_columns ?? [];
    const isAsked =
      spec.keep_columns === "all"
        ? dataset?.summary.other_columns.includes(name)
        : spec.keep_columns.includes(name);
    const isAdded = isAsked && allowed !== "all" && !allowed.includes(name);
    return !isAdded && vouchesForNoMore(columnOf(bound.columns, name), this.given(name));
  }

  /**
   * An id gets a pseudonym as it is ticked. A treatment that no policy has goes with its column.
   * @param {string} name
   * @param {boolean} isKept
   * @returns {Partial<Spec>}
   */
  keeping(name, isKept) {
    const editor = this.#editor;
    const kept = keptColumns(editor);
    if (isKept)
      return { ...keeping(editor, union(kept, [name])), columns: this.#withUsualTreatments([name]) };
    const saved = treatmentOf(columnOf(editor.policy?.spec.columns, name));
    return { ...keeping(editor, without(kept, [name])), columns: this.withTreatment(name, saved) };
  }

  /** @returns {Partial<Spec>} */
  keepingAll() {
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
          ...usualTreatment(dataset, name, this.role(name)),
          ...this.given(name),
        }),
      spec.columns,
    );
  }

  /** @type {(name: string, treatment: ColumnSpec) => Spec["columns"]} */
  withTreatment = (name, treatment) =>
    withColumn(this.#editor.spec.columns, name, {
      ...omit(this.given(name), TREATMENT_FIELDS),
      ...treatment,
    });
}
