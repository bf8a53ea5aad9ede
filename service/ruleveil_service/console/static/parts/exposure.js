// The three ways on from a job that failed because a released column gives a rule away.

import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { listed } from "../kit/format.js";
import { blankSpec } from "./draft.js";
import { keeping, viewName, viewsThrough } from "./views.js";

/** @import { Child, Report, Schemas, Spec } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * `resume` gives the draft with the failed job's spec.
 * @param {Report} report
 * @param {() => Draft} resume
 */
export function waysOut({ audit, spec }, resume) {
  const columns = audit.exposing_columns.filter((name) => !spec.accept_exposure.includes(name));
  const names = listed(columns);
  const views = columns.map((column) => exposingView(audit, column));
  /** @param {(draft: Draft) => Partial<Spec>} changes */
  const retry = (changes) => {
    const draft = resume();
    draft.update(changes(draft));
    return draft.submit();
  };

  // Not every hider takes views, but the default does.
  const { hider, options } = blankSpec();
  const hideThere = () =>
    retry(({ spec }) => ({
      views: [...spec.views, ...views],
      hider,
      options: spec.hider === hider ? spec.options : options,
    }));
  const leaveOut = () =>
    retry((draft) =>
      keeping(
        draft,
        draft.keptColumns.filter((name) => !columns.includes(name)),
      ),
    );
  const accept = async () => {
    const body = h(
      "p",
      `A recipient who uses ${names} to regroup or filter the rows will be able to find a secret rule.`,
    );
    if (await ask({ title: "Release it knowingly?", body, confirm: "Accept the risk", danger: true })) {
      await retry(({ spec }) => ({ accept_exposure: [...spec.accept_exposure, ...columns] }));
    }
  };

  const isOptional = spec.keep_columns === "all" || columns.every((name) => spec.keep_columns.includes(name));
  /** @type {(title: string, detail: string, action: Child) => HTMLElement} */
  const way = (title, detail, action) => h("div.choice", h("b", title), h("p.muted", detail), action);
  const ways = [
    way(
      "Keep the data, with more edits",
      `Also hide the rules when the rows are ${listed(views.map(viewName))}.`,
      button("Hide them there too", hideThere, ".primary"),
    ),
    way(
      "Send less",
      isOptional
        ? `Release the file without ${names}. This takes the fewest edits.`
        : "A part of the transaction id cannot be left out.",
      button(`Leave out ${names}`, leaveOut, "", { disabled: !isOptional }),
    ),
    way(
      "Take the risk",
      "Release the file as it is. The report will record that you accepted this.",
      button("Release anyway", accept),
    ),
  ];
  return h("section.card.actions", h("h2", "Choose how to go on"), h("div.fields", ways));
}

/**
 * Slicing comes first, since it also settles grouping for a column of few values, at far less cost.
 * @param {Schemas["Audit"]} audit
 * @param {string} column
 */
function exposingView(audit, column) {
  const leaks = audit.rules.flatMap((rule) => rule.views).filter((view) => view.verdict === "visible");
  const names = new Set(leaks.map((leak) => leak.view.replace(/, with earlier releases$/, "")));
  const exposing = viewsThrough(column).filter((view) => names.has(viewName(view)));
  return exposing.find((view) => view.slice_by) ?? exposing[0];
}
