// The ways on from a job that failed because a released column gives a secret away.

import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { listed } from "../kit/format.js";
import { keeping } from "./views.js";

/** @import { Child, Report, Spec } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * `resume` gives the draft with the failed job's spec.
 * @param {Report} report
 * @param {() => Draft} resume
 * @param {Child} change
 */
export function waysOut({ audit, spec }, resume, change) {
  const columns = audit.exposing_columns.filter((name) => !spec.accept_exposure.includes(name));
  const names = listed(columns);
  /** @param {(draft: Draft) => Partial<Spec>} changes */
  const retry = (changes) => {
    const draft = resume();
    draft.update(changes(draft));
    return draft.submit();
  };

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
      `A recipient who uses ${names} to regroup or filter the rows will be able to find a secret.`,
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
      "Hiding there was tried, and the edits were not enough. Looser limits or other edits may do it.",
      change,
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
