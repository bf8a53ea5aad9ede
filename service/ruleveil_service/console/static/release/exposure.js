// The ways on from a job that failed because a released column gives a secret away.

import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { listed } from "../kit/format.js";
import { union, without } from "../kit/json.js";
import { columnOf } from "../spec/columns.js";
import { keepsChoices } from "../spec/policy-change.js";
import { keptColumns } from "../spec/spec.js";
import { keeping } from "../spec/views.js";
import { hide, keepForLater } from "./start.js";

/** @import { Child, Report, Spec } from "../types.js" */
/** @import { Draft } from "../spec/draft.js" */

/**
 * @param {Report} report
 * @param {() => Promise<Draft | null>} resume Gives the draft with the failed job's choices.
 * @param {Child} advice
 */
export function waysOut({ audit, spec }, resume, advice) {
  const columns = without(audit.exposing_columns, spec.accept_exposure);
  const names = listed(columns);

  /**
   * @param {{ title: string, text: string, confirm: string, danger?: boolean }} question
   * @param {(draft: Draft) => Partial<Spec>} changes
   */
  async function retry({ text, ...question }, changes) {
    const draft = await resume();
    if (!draft) return;
    // Sending less is safe for every later file, and a risk is not.
    let savesPolicy = (Boolean(draft.policy) || keepsChoices(draft)) && !question.danger;
    const body = [h("p", text), keepForLater(draft, savesPolicy, (on) => (savesPolicy = on))];
    if (!(await ask({ ...question, body }))) return;
    draft.update(changes(draft));
    await hide(draft, savesPolicy);
  }

  const leaveOut = () =>
    retry(
      { title: `Leave out ${names}?`, text: `The recipient will not get ${names}.`, confirm: "Leave it out" },
      (draft) => {
        // The field of a nested line is left out by its role.
        const nested = columns.filter((name) => draft.dataset.summary.nested_columns?.includes(name));
        const unknown = nested.map((name) => [
          name,
          { ...columnOf(draft.spec.columns, name), role: "unknown" },
        ]);
        const roles = { ...draft.spec.columns, ...Object.fromEntries(unknown) };
        return { ...keeping(draft, without(keptColumns(draft), columns)), columns: roles };
      },
    );
  const risk = `A recipient who uses ${names} may be able to find a secret.`;
  const accept = () =>
    retry(
      { title: "Release it knowingly?", text: risk, confirm: "Accept the risk", danger: true },
      ({ spec }) => ({
        accept_exposure: union(spec.accept_exposure, columns),
      }),
    );

  const isOptional = spec.keep_columns === "all" || columns.every((name) => spec.keep_columns.includes(name));
  /** @type {(title: string, detail: string, action: Child) => HTMLElement} */
  const way = (title, detail, action) => h("div.choice", h("b", title), h("p.muted", detail), action);
  const ways = [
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
  return h(
    "section.card.actions",
    h("h2", "Choose how to go on"),
    h("div.fields", ways),
    h("h3", "Or keep the column"),
    advice,
  );
}
