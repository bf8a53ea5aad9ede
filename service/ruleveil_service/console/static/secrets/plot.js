// Support against confidence, on a canvas, for a bounded number of rules.

import { get } from "../kit/api.js";
import { button, rule } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { latestOnly } from "../kit/feedback.js";
import { decimal, number, percent } from "../kit/format.js";
import { largestPage } from "../kit/schema.js";
import { showNames } from "../parts/product-names.js";

/** @import { Job, Page, Query, Rule, StepContext } from "../types.js" */
/** @import { Marks } from "./marks.js" */

/** @typedef {{ rule: Rule, x: number, y: number, secret: boolean }} Dot */

const COMMONEST = 200;
const PAD = { left: 44, right: 18, top: 24, bottom: 38 };
const REACH = 12;

/** @type {Record<string, [axis: "x" | "y", step: number]>} */
const ARROWS = { ArrowRight: ["x", 1], ArrowLeft: ["x", -1], ArrowDown: ["y", 1], ArrowUp: ["y", -1] };

/**
 * `show` takes the table's filter.
 * @param {StepContext} context
 * @param {Job} job
 * @param {Marks} marks
 */
export function plotCard({ signal, dataset, draft }, job, marks) {
  const canvas = h("canvas", {
    role: "application",
    tabindex: 0,
    "aria-label":
      "The rules, by support and confidence. Arrow keys go from rule to rule, and Space marks one.",
  });
  const [caption, trouble, tip] = [h("small"), h("div"), h("div.tip", { role: "status", hidden: true })];
  const { min_support, min_count, min_confidence } = draft.spec;
  const floor = {
    support: min_support ?? (min_count ?? 0) / dataset.transactions,
    confidence: min_confidence ?? 0,
  };
  const sampleSize = largestPage("/v1/jobs/{job_id}/rules");
  /** @type {Rule[]} */
  let rules = [];
  /** @type {Dot[]} */
  let dots = [];

  /** @type {Rule | null} */
  let pointedAt = null;
  let isTouch = false;

  function draw() {
    dots = canvas.clientWidth ? paint(canvas, rules, floor, marks.isSecret, pointedAt) : [];
    const dot = dots.find((each) => each.rule === pointedAt);
    fill(tip, dot && describe(dot)).hidden = !dot;
    if (dot) tip.style.top = `${dot.y + REACH}px`;
  }

  /** @param {Dot} dot */
  function describe({ rule: found, secret }) {
    const figures = `${percent(found.support)} support, ${percent(found.confidence)} confidence, lift ${decimal(found.lift)}.`;
    const mark = isTouch && !marks.isLocked(found) && button(secret ? "Unmark it" : "Mark it", toggle);
    return [showNames(rule(found), signal), h("small", figures, secret && " It is secret."), mark];
  }

  /** @param {Dot | null | undefined} dot */
  function pointAt(dot) {
    if (pointedAt === (dot?.rule ?? null)) return;
    pointedAt = dot?.rule ?? null;
    draw();
  }

  const toggle = () =>
    pointedAt && !marks.isLocked(pointedAt) && marks.tick([pointedAt], !marks.isSecret(pointedAt));

  const show = latestOnly({ signal, trouble, stale: canvas }, async (signal, /** @type {Query} */ filter) => {
    /** @type {(sort: string, limit: number) => Promise<Page<Rule>>} */
    const fetched = (sort, limit) => get(job.links.rules, { ...filter, sort, limit }, { signal });
    // Ids are hashes, so the first by id are an even sample. It would miss the rare outliers.
    const { data, total } = await fetched("id", sampleSize);
    const outliers = total > sampleSize ? (await fetched("support", COMMONEST)).data : [];
    rules = [...new Map([...data, ...outliers].map((found) => [found.id, found])).values()];
    const sampled = `A sample of the ${number(total)} rules: ${number(sampleSize)} at random, and the ${COMMONEST} commonest.`;
    fill(
      caption,
      total > sampleSize ? sampled : "Each dot is a rule.",
      " Point at one to see it, or use the arrow keys.",
    );
    draw();
  });

  /** @param {MouseEvent} event */
  function nearest({ offsetX, offsetY }) {
    /** @param {Dot} dot */
    const distance = (dot) => Math.hypot(dot.x - offsetX, dot.y - offsetY);
    return dots.reduce(
      (best, dot) => (distance(dot) < (best ? distance(best) : REACH) ? dot : best),
      /** @type {Dot | null} */ (null),
    );
  }
  canvas.onpointerdown = canvas.onpointermove = (event) => {
    isTouch = event.pointerType !== "mouse";
    if (!isTouch) pointAt(nearest(event));
  };
  canvas.onpointerleave = () => isTouch || pointAt(null);
  canvas.onblur = () => isTouch || pointAt(null);
  // A finger cannot hover, so its tap only shows the rule.
  canvas.onclick = (event) => (isTouch ? pointAt(nearest(event)) : toggle());
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") return pointAt(null);
    if (![" ", "Enter", ...Object.keys(ARROWS)].includes(event.key)) return;
    event.preventDefault();
    if (!ARROWS[event.key]) return toggle();
    const [axis, step] = ARROWS[event.key];
    const inOrder = dots.toSorted((a, b) => a[axis] - b[axis]);
    if (step < 0) inOrder.reverse();
    pointAt(inOrder[Math.min(inOrder.findIndex((dot) => dot.rule === pointedAt) + 1, inOrder.length - 1)]);
  };
  new ResizeObserver(draw).observe(canvas);
  marks.watch(draw);

  const legend = h("ul.legend", h("li", h("i.key.secret"), "Secret"), h("li", h("i.key.other"), "Other"));
  const title = h("div.row.apart", h("h2", "All at a glance"), legend);
  return { show, element: h("section.card", title, trouble, h("div.plot", canvas, tip), caption) };
}

/**
 * Returns where each rule was drawn.
 * Support has a logarithmic scale, as most rules lie just over its threshold.
 * @param {HTMLCanvasElement} canvas
 * @param {Rule[]} rules
 * @param {{ support: number, confidence: number }} floor
 * @param {(rule: Rule) => boolean} isSecret
 * @param {Rule | null} pointedAt
 * @returns {Dot[]}
 */
function paint(canvas, rules, floor, isSecret, pointedAt) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  if (!pen) return [];
  const style = getComputedStyle(canvas);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const highest = Math.max(1.25 * floor.support, ...rules.map((found) => found.support));
  const lowest = Math.min(0.8, Math.floor(floor.confidence * 5) / 5);
  /** @param {number} support */
  const x = (support) =>
    PAD.left +
    ((width - PAD.left - PAD.right) * Math.log(support / floor.support)) / Math.log(highest / floor.support);
  /** @param {number} confidence */
  const y = (confidence) => PAD.top + ((height - PAD.top - PAD.bottom) * (1 - confidence)) / (1 - lowest);
  /** @type {(text: string, left: number, top: number, textAlign: CanvasTextAlign) => void} */
  const label = (text, left, top, textAlign) =>
    Object.assign(pen, { textAlign, fillStyle: colour("muted") }).fillText(text, left, top);
  /** @type {CanvasRect["fillRect"]} */
  const line = (...box) => Object.assign(pen, { fillStyle: colour("line") }).fillRect(...box);

  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `12px ${style.fontFamily}`, textBaseline: "middle" });
  for (let fifths = 5; fifths >= Math.round(lowest * 5); fifths--) {
    line(PAD.left, y(fifths / 5), width - PAD.left - PAD.right, 1);
    label(percent(fifths / 5), PAD.left - 8, y(fifths / 5), "right");
  }
  for (const share of [0, 1 / 3, 2 / 3, 1]) {
    const support = Number((floor.support * (highest / floor.support) ** share).toPrecision(2));
    line(x(support), PAD.top, 1, y(lowest) - PAD.top);
    label(percent(support), x(support), y(lowest) + 14, "center");
  }
  label("Confidence", 0, 7, "left");
  label("Support", width - PAD.right, height - 7, "right");

  const dots = rules.map((found) => ({
    rule: found,
    x: x(found.support),
    y: y(found.confidence),
    secret: isSecret(found),
  }));
  for (const dot of dots.toSorted((a, b) => Number(a.secret) - Number(b.secret))) {
    Object.assign(pen, {
      fillStyle: colour(dot.secret ? "secret" : "other"),
      globalAlpha: dot.secret ? 1 : 0.4,
    });
    pen.beginPath();
    pen.arc(dot.x, dot.y, dot.secret ? 4.5 : 2.75, 0, 2 * Math.PI);
    pen.fill();
  }
  for (const dot of dots.filter((each) => each.rule === pointedAt)) {
    Object.assign(pen, { strokeStyle: colour("ink"), globalAlpha: 1, lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(dot.x, dot.y, 7, 0, 2 * Math.PI);
    pen.stroke();
  }
  return dots;
}
