// Support against confidence, on a canvas, for a bounded number of rules.

import { get } from "../kit/api.js";
import { rule } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { latestOnly } from "../kit/feedback.js";
import { number, percent } from "../kit/format.js";
import { largestPage } from "../kit/schema.js";

/** @import { Job, Page, Rule, StepContext } from "../types.js" */
/** @import { Marks } from "./marks.js" */

/** @typedef {{ rule: Rule, x: number, y: number, secret: boolean }} Dot */

const COMMONEST = 200;
const PAD = { left: 44, right: 18, top: 24, bottom: 38 };
const REACH = 12;

/**
 * `show` takes the items that the table is filtered by. The table offers all that the pointer does here.
 * @param {StepContext} context
 * @param {Job} job
 * @param {Marks} marks
 */
export function plotCard({ signal, dataset, draft }, job, marks) {
  const canvas = h("canvas", { role: "img", "aria-label": "The rules, by support and confidence" });
  const [caption, tip] = [h("small"), h("div.tip", { hidden: true })];
  const { min_support, min_count, min_confidence } = draft.thresholds;
  const floor = {
    support: min_support ?? (min_count ?? 0) / dataset.transactions,
    confidence: min_confidence ?? 0,
  };
  const sampleSize = largestPage("/v1/jobs/{job_id}/rules");
  /** @type {Rule[]} */
  let rules = [];
  /** @type {Dot[]} */
  let dots = [];

  const draw = () => (dots = canvas.clientWidth ? paint(canvas, rules, floor, marks.isSecret) : []);
  const show = latestOnly(signal, async (signal, /** @type {string[]} */ item) => {
    /** @type {(sort: string, limit: number) => Promise<Page<Rule>>} */
    const fetched = (sort, limit) => get(job.links.rules, { item, sort, limit }, { signal });
    // Ids are hashes, so the first by id are an even sample. It would miss the rare outliers.
    const { data, total } = await fetched("id", sampleSize);
    const outliers = total > sampleSize ? (await fetched("support", COMMONEST)).data : [];
    rules = [...new Map([...data, ...outliers].map((found) => [found.id, found])).values()];
    const sampled = `A sample of the ${number(total)} rules: ${number(sampleSize)} at random, and the ${COMMONEST} commonest.`;
    fill(caption, total > sampleSize ? sampled : "Each dot is a rule.", " Click one to mark it.");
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
  canvas.onpointermove = (event) => {
    const dot = nearest(event);
    fill(tip, dot && rule(dot.rule)).hidden = !dot;
    if (dot) tip.style.top = `${dot.y + REACH}px`;
  };
  canvas.onpointerleave = () => (tip.hidden = true);
  canvas.onclick = (event) => {
    const found = nearest(event)?.rule;
    if (found && !marks.isMatched(found)) marks.tick([found], !marks.isSecret(found));
  };
  new ResizeObserver(draw).observe(canvas);
  marks.watch(draw);

  const legend = h("ul.legend", h("li", h("i.key.secret"), "Secret"), h("li", h("i.key.other"), "Other"));
  const title = h("div.row.apart", h("h2", "All at a glance"), legend);
  return { show, element: h("section.card", title, h("div.plot", canvas, tip), caption) };
}

/**
 * Returns where each rule was drawn.
 * Support has a logarithmic scale, as most rules lie just over its threshold.
 * @param {HTMLCanvasElement} canvas
 * @param {Rule[]} rules
 * @param {{ support: number, confidence: number }} floor
 * @param {(rule: Rule) => boolean} isSecret
 * @returns {Dot[]}
 */
function paint(canvas, rules, floor, isSecret) {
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
  return dots;
}
