// The list of what is marked, and the bar that leads on from it.

import { badge, button, item, link } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { allApplied, ask, notice, toast } from "../kit/feedback.js";
import { listed, number, plural } from "../kit/format.js";
import { showNames } from "../parts/product-names.js";
import { stepFooter } from "../parts/steps.js";
import { stepPath } from "../reading/readings.js";
import { describeMark } from "../spec/words.js";

/** @import { Editor, Forecast, Mark, StepContext } from "../types.js" */
/** @import { Marks } from "./marks.js" */

const LISTED = 50;

/**
 * Newest first. `draw` shows the editor's marks as they are then.
 * @param {Editor} editor
 * @param {AbortSignal} signal
 * @param {(mark: Mark) => Promise<unknown>} remove
 */
export function markList(editor, signal, remove) {
  const list = h("ul.marks", { tabindex: -1, "aria-label": "Marks" });
  let listedCount = LISTED;
  /** @param {Mark} mark */
  const entry = (mark) => {
    const unmark = () => remove(mark).then(() => list.focus());
    const origin = editor.isFromPolicy("sensitive", mark) && badge("", "Policy");
    return h("li", describeMark(mark), origin, button("×", unmark, ".remove", { "aria-label": "Unmark" }));
  };
  function showMore() {
    listedCount += LISTED;
    draw();
  }
  function draw() {
    const marks = editor.spec.sensitive;
    const more =
      marks.length > listedCount &&
      h("li", button(`Show more of the ${number(marks.length)}`, showMore, ".quiet"));
    return showNames(fill(list, marks.slice(-listedCount).reverse().map(entry), more), signal);
  }
  return { list: draw(), draw };
}

/**
 * @param {StepContext} context
 * @param {Marks} marks
 * @param {string} whenEmpty
 */
export function markedSoFar({ draft, signal }, marks, whenEmpty) {
  const { list, draw } = markList(draft, signal, (mark) => marks.remove(mark));
  const ownCount = () => marks.all.filter((mark) => !draft.isFromPolicy("sensitive", mark)).length;
  async function clear() {
    const body = h(
      "p",
      `This removes ${plural(ownCount(), "mark")}.`,
      draft.policy && " Those of the policy stay.",
    );
    if (await ask({ title: "Clear all marks?", body, confirm: "Clear them", danger: true })) marks.clear();
  }
  const [clearing, hint, problems] = [
    button("Clear all", clear, ".quiet"),
    h("p.muted", whenEmpty),
    h("div"),
  ];
  /** @type {Mark[] | undefined} */
  let drawn;
  marks.watch(() => {
    if (drawn !== marks.all) draw();
    drawn = marks.all;
    clearing.hidden = !draft.own.sensitive;
    hint.hidden = marks.all.length > 0;
    fill(
      problems,
      refusalNotice(marks.refusal),
      unmatchedNotice(marks.forecast?.unmatched),
      uncataloguedNotice(marks.forecast?.uncatalogued),
      protectedNotice(marks.forecast),
    );
  });
  return [
    h("div.row.apart.tall", h("h2", "Marked as secret"), clearing),
    hint,
    list,
    problems,
    marks.trouble,
  ];
}

/** @param {Error | null} refusal */
const refusalNotice = (refusal) =>
  refusal && notice("bad", "These marks cannot be used", h("p", refusal.message));

/** @param {Forecast | null} forecast */
export const protectedNotice = (forecast) =>
  !!forecast?.protected_secrets.length &&
  h(
    "div.notice.warn",
    h(
      "p",
      "These are both secret and never to be edited, so hiding is likely to fail. Unmark them, or let them be edited under “Limits on editing”.",
    ),
    h(
      "span.rule",
      forecast.protected_secrets.slice(0, LISTED).map((name) => item(name, forecast.descriptions)),
    ),
  );

/** @param {string[]} [names] */
export const uncataloguedNotice = (names = []) =>
  names.length > 0 &&
  h(
    "p.notice.warn",
    `The catalogue lacks ${plural(names.length, "product")} of this file, such as ${names[0]}. Until it has them, they are treated as secret.`,
  );

/** @param {string[]} [names] */
export const unmatchedNotice = (names = []) =>
  names.length > 0 &&
  h(
    "p.notice.warn",
    `Nothing in this file matches ${listed(names.map((name) => `“${name}”`))}. Check the spelling.`,
  );

/**
 * @param {StepContext} context
 * @param {Marks} marks
 */
export function marksFooter({ view, dataset, draft }, marks) {
  const status = h("p", { role: "status" });
  marks.watch(() => {
    const { inWords, isChecking, all } = marks;
    if (!all.length) fill(status, "Nothing is marked yet");
    else if (isChecking) fill(status, h("span.waiting", "Checking the marks…"));
    else
      fill(
        status,
        inWords
          ? [
              h("b", inWords),
              " marked as secret",
              marks.countsReversesOnce && h("small", " A rule and its reverse count as one."),
            ]
          : plural(all.length, "mark"),
      );
  });
  const next = () => {
    if (!allApplied(view)) return;
    if (marks.all.length) go(stepPath(dataset, "/hide"));
    else toast("warn", "Mark at least one product or rule.");
  };
  const onward = draft.recipient
    ? button("Continue", next, ".primary")
    : link("Choose who gets the file", stepPath(dataset), ".button.primary");
  return stepFooter(status, onward);
}
