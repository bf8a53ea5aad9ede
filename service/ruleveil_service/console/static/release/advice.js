// What to do about a job that released nothing, by what stood in its way.

import { h } from "../kit/dom.js";

/** @import { Child, Report } from "../types.js" */

/** @typedef {[text: string, label: string, step: string]} Advice */
/** @typedef {(label: string, step: string) => Child} Revisit Makes a button that opens a step with the job's choices. */

/** @type {Record<Report["obstacles"][number], Advice>} */
const BY_OBSTACLE = {
  recipient: [
    "Some of these transactions were sent before, to nobody in particular, and that copy shows the secret. If this file is for somebody else, say who.",
    "Choose the recipient",
    "",
  ],
  based_on: [
    "Rows that were already sent show the secret, and cannot be changed now. Unmark it or, if the earlier file never left, withdraw that on the recipient's page.",
    "Change the secrets",
    "/secrets",
  ],
  protect: [
    "An item that must never be edited is part of a secret. Let it be edited.",
    "Change the protected items",
    "/hide/limits",
  ],
  max_item_loss: [
    "Hiding needs more of one item removed than your limit allows.",
    "Raise the limit on loss",
    "/hide/limits",
  ],
  max_edits: ["Hiding needs more edits than your limit allows.", "Raise the limit on edits", "/hide/limits"],
  totals_by: [
    "Keeping totals exact in such small groups leaves too little room to move lines. Keep them by fewer columns, or leave out the date.",
    "Change the totals",
    "/hide/totals",
  ],
  views: ["A secret still shows in a view that you added.", "Change the views", "/hide/views"],
  hider: ["This method gave up. The recommended one searches harder.", "Change the method", "/hide/method"],
  options: [
    "The method may not remove any line, and its other edits were not enough.",
    "Allow more edits",
    "/hide/method",
  ],
  stand_ins: [
    "Other products point at a secret rule, unless all the lines of one of its items may move. If you cannot allow that, keep those stand-ins, and accept that the recipient can find the rule.",
    "Change the stand-ins",
    "/hide/cuts",
  ],
};
/** @type {Advice} */
const NO_ROOM = [
  "No limit of yours was in the way: these transactions leave too little room to hide all of this. Mark fewer secrets, or send more transactions at once.",
  "Change the secrets",
  "/secrets",
];
/** @type {Advice} */
const MISREAD = ["The usual cause is a file that was read wrongly.", "Check how it was read", ""];
/** @type {Advice} */
const TOO_MANY = ["Higher thresholds give fewer rules.", "Change the thresholds", "/thresholds"];
/** @type {Advice} */
const MARKS = ["", "Change the secrets", "/secrets"];
/** @type {Advice} */
const COLUMNS = ["A question about a date is answered in the table of columns.", "Correct a column", "/hide"];
/** @type {Record<string, Advice[]>} */
const BY_ERROR = {
  nothing_to_hide: [MISREAD, MARKS],
  unknown_item: [MARKS],
  ambiguous_file: [MISREAD, COLUMNS],
  edits_would_show: [MISREAD],
  budget_exceeded: [TOO_MANY],
};

/** @type {(advice: Advice[], revisit: Revisit) => Child} */
const shown = (advice, revisit) =>
  advice.length > 0 &&
  h(
    "ul.marks.advice",
    advice.map(([text, label, step]) => h("li", h("span", text), revisit(label, step))),
  );

/** @type {(report: Report, revisit: Revisit) => Child} */
export const adviceOnReport = ({ obstacles = [] }, revisit) =>
  shown(obstacles.length ? obstacles.map((name) => BY_OBSTACLE[name]) : [NO_ROOM], revisit);

/** @type {(code: string, revisit: Revisit) => Child} */
export const adviceOnError = (code, revisit) => shown(BY_ERROR[code] ?? [], revisit);
