// Making a feed, and changing one.

import { get, getAll, patch, post, Problem } from "../kit/api.js";
import { asChoices, checks, field, input, select } from "../kit/controls.js";
import { find, h } from "../kit/dom.js";
import { ask, toast } from "../kit/feedback.js";
import { same } from "../kit/json.js";
import { isNamed } from "../parts/recipient.js";
import { isReady, optionsLike } from "../reading/readings.js";
import { freeLocations } from "./locations.js";

/** @import { Feed, Recipient } from "../types.js" */

const NO_SOURCE = "There is no free source to watch. Ask your operator for one: a folder or a bucket.";

/**
 * Resolves to the feed as saved, or to null if the user gave up.
 * @param {Feed} [old]
 */
export async function editFeed(old) {
  const [sources, recipients, feeds, datasets] = await Promise.all([
    freeLocations("source", old?.id),
    getAll("/v1/recipients"),
    getAll("/v1/feeds"),
    get("/v1/datasets", { current: true, limit: 20 }),
  ]);
  if (!sources.length) {
    toast("warn", NO_SOURCE);
    return null;
  }
  const source = select(asChoices(sources), old?.source);
  const before = old?.recipients.map(({ id }) => id) ?? [];
  let chosen = before;
  const others = feeds.filter(({ id }) => id !== old?.id);
  const boxes = recipientBoxes(recipients.filter(isNamed), others, before, (ids) => (chosen = ids));
  const catalogue = input(old?.catalogue, { placeholder: "products*" });
  const files = datasets.data.filter(isReady);
  /** @type {[string, string][]} */
  const likes = files.map(({ id, name }) => [id, `Like ${name}`]);
  const hasOptions = old && !same(old.reading, {});
  /** @type {[string, string][]} */
  const asBefore = hasOptions ? [["before", "As before"]] : [];
  const reading = select([...asBefore, ["", "Recognise each one"], ...likes], hasOptions ? "before" : "");
  const body = [
    !old && field("Source", source, "The files that are there already are sent first."),
    h("fieldset", h("legend", "Recipients"), boxes),
    field(
      "Names of catalogues",
      catalogue,
      "A file with such a name becomes your product catalogue. * stands for any text.",
    ),
    field("How to read the files", reading),
    h(
      "p.notice.warn",
      "Each file that passes its checks is delivered with no further look, even with an amber verdict. To look first, require approval, which this key can then not give.",
    ),
  ];

  /** @type {Feed | null} */
  let saved = null;
  async function work() {
    if (!chosen.length) throw new Problem({ code: "invalid_spec", detail: "choose at least one recipient" });
    const model = files.find(({ id }) => id === reading.value);
    const glob = catalogue.value.trim() || null;
    const changes = {
      ...(!same(chosen.toSorted(), before.toSorted()) && { recipients: chosen }),
      ...(glob !== (old?.catalogue ?? null) && { catalogue: glob }),
      ...(reading.value !== "before" &&
        (model || hasOptions) && { reading: model ? optionsLike(model.summary) : {} }),
    };
    if (!old) saved = await post("/v1/feeds", { source: source.value, ...changes });
    else saved = same(changes, {}) ? old : await patch(`/v1/feeds/${old.id}`, changes);
  }
  await ask({
    title: old ? `Change the feed from ${old.source}` : "New feed",
    body,
    confirm: old ? "Save" : "Start the feed",
    work,
  });
  return /** @type {Feed | null} */ (saved);
}

/**
 * One who cannot be fed is shown with the reason.
 * @param {Recipient[]} recipients
 * @param {Feed[]} otherFeeds
 * @param {string[]} chosen
 * @param {(ids: string[]) => unknown} onChange
 */
function recipientBoxes(recipients, otherFeeds, chosen, onChange) {
  if (!recipients.length) return h("p.muted", "There are none yet. Each needs a policy and a destination.");
  /** @param {Recipient} recipient */
  function obstacle({ id, policy, destination }) {
    const feed = otherFeeds.find((other) => other.recipients.some((each) => each.id === id));
    if (feed) return `Has the feed from ${feed.source}`;
    return !policy ? "Needs a policy first" : !destination ? "Needs a destination first" : null;
  }
  /** @param {Recipient} recipient */
  const about = (recipient) =>
    obstacle(recipient) ??
    `Destination ${recipient.destination}${recipient.requires_approval ? ", after approval" : ""}`;
  const sorted = recipients.toSorted((one, other) => one.name.localeCompare(other.name));
  const boxes = checks(
    sorted.map((recipient) => [recipient.id, recipient.name, about(recipient)]),
    chosen,
    onChange,
  );
  sorted.forEach((recipient, index) =>
    find(boxes.children[index], "input").toggleAttribute(
      "disabled",
      Boolean(obstacle(recipient)) && !chosen.includes(recipient.id),
    ),
  );
  return boxes;
}
