// One feed: how far each recipient has got, why it stopped, and what has arrived. It keeps itself up to date.

import { editFeed } from "../feeds/feed-form.js";
import { DELETION_WARNING, stepBadge } from "../feeds/standing.js";
import { get, isPassing, post, remove, RETRY_MS } from "../kit/api.js";
import { badge, button, heading, link, table } from "../kit/controls.js";
import { fill, go, h, pause } from "../kit/dom.js";
import { ask, latestOnly, notice } from "../kit/feedback.js";
import { inPlainWords, moment, number, plural } from "../kit/format.js";
import { keyOf, omit } from "../kit/json.js";
import { largestPage } from "../kit/schema.js";

/** @import { Child, Context, Page, Schemas } from "../types.js" */

const ARRIVALS = 20;
const IDLE_MS = 5000;

/** @param {Context} context */
export async function feedScreen({ view, signal, id }) {
  const path = /** @type {const} */ (`/v1/feeds/${id}`);
  let feed = await get(path, {}, { signal });
  const about = h("span");
  const trouble = h("div");
  const body = h("div.stack");
  let limit = ARRIVALS;
  let drawn = "";

  const refresh = latestOnly({ signal, trouble }, async (signal) => {
    const again = (/** @type {number} */ milliseconds) => pause(milliseconds, signal).then(refresh, () => {});
    try {
      feed = await get(path, {}, { signal });
      draw(await get(`${path}/arrivals`, { limit }, { signal }));
      again(feed.is_busy ? RETRY_MS : IDLE_MS);
    } catch (error) {
      if (isPassing(error)) again(IDLE_MS);
      throw error;
    }
  });

  /** @param {Page<Schemas["Arrival"]>} arrivals */
  function draw(arrivals) {
    fill(about, feed.looked_at ? `Last looked at ${moment(feed.looked_at)}.` : "Not looked at yet.");
    // What has not changed keeps the focus.
    const state = keyOf([omit(feed, ["looked_at"]), arrivals]);
    if (state === drawn) return;
    drawn = state;
    const largest = largestPage("/v1/feeds/{feed}/arrivals");
    const showMore = () => {
      limit = Math.min(limit * 5, largest);
      return refresh();
    };
    fill(
      body,
      feed.problem &&
        notice(
          "bad",
          "The source cannot be read",
          h("p", inPlainWords(feed.problem), " The feed goes on looking."),
        ),
      feed.recipients.map(stoppage),
      section("Recipients", table(["Recipient", "Now", ""], feed.recipients.map(progress), ".listing")),
      feed.not_taken.length > 0 &&
        section(
          "Not taken yet",
          table(
            ["Name", "Why"],
            feed.not_taken.map(({ name, reason }) => [name, inPlainWords(reason)]),
            ".listing",
          ),
        ),
      section(
        "Arrivals",
        arrivals.data.length
          ? table(["File", "Arrived", "What became of it"], arrivals.data.map(arrivalRow), ".listing")
          : h("p.muted", "Nothing has arrived yet."),
        arrivals.next_cursor &&
          (limit < largest
            ? h("div", button("Show more", showMore))
            : h("small", `These are the newest of ${number(arrivals.total)}.`)),
      ),
    );
  }

  /** @param {Schemas["Progress"]} recipient */
  function stoppage(recipient) {
    const { id, name, step } = recipient;
    if (step?.state !== "stopped") return null;
    const resume = () => post(`${path}/resume`, { recipient: id }).then(refresh);
    return notice(
      "bad",
      `Stopped at ${step.file} for ${name}`,
      h("p", step.error && inPlainWords(step.error.detail)),
      h(
        "p",
        "Their later files wait. Mend the policy, the catalogue or the reading and resume, or skip this file.",
      ),
      h(
        "div.row",
        button("Resume", resume, ".primary", { "aria-label": `Resume for ${name}` }),
        skipButton(recipient, step, ""),
        step.job && link("See the attempt", `/jobs/${step.job}`, ".button"),
      ),
    );
  }

  /**
   * @param {Schemas["Progress"]} recipient
   * @param {Schemas["Step"]} step
   * @param {string} style
   */
  function skipButton({ id, name }, { arrival, file }, style) {
    async function skip() {
      const body = h("p", `It will never be sent to ${name}, and the feed goes on with their next file.`);
      const work = () => post(`${path}/skip`, { recipient: id, arrival });
      if (await ask({ title: `Skip ${file}?`, body, confirm: "Skip it", danger: true, work }))
        await refresh();
    }
    return button("Skip this file", skip, style, { "aria-label": `Skip ${file} for ${name}` });
  }

  /** @param {Schemas["Progress"]} recipient */
  function progress(recipient) {
    const { id, name, step, unfinished } = recipient;
    const now = step
      ? [
          h("bdi", step.file),
          " ",
          stepBadge(step),
          unfinished > 1 && h("small", `${plural(unfinished - 1, "more file")} after it`),
        ]
      : badge("good", "Up to date");
    return [
      link(name, `/recipients/${id}`),
      now,
      step?.state === "awaiting_approval" && skipButton(recipient, step, ".quiet"),
    ];
  }

  async function erase() {
    const question = { title: `Delete the feed from ${feed.source}?`, body: h("p", DELETION_WARNING) };
    if (await ask({ ...question, confirm: "Delete", danger: true, work: () => remove(path) })) go("/feeds");
  }

  const change = async () => (await editFeed(feed)) && refresh();
  await refresh();
  fill(
    view,
    heading(`Feed from ${feed.source}`, about, button("Change", change), button("Delete", erase, ".quiet")),
    trouble,
    body,
  );
}

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
const section = (title, ...content) => h("section.card", { "aria-label": title }, h("h2", title), content);

/** @param {Schemas["Arrival"]} arrival */
const arrivalRow = ({ name, upload, steps, created_at }) => [
  upload?.startsWith("ds_") ? link(name, `/files/${upload}`) : name,
  h("span.muted", moment(created_at)),
  steps.map((step) => h("p", h("bdi", step.recipient), " ", stepBadge(step))),
];
