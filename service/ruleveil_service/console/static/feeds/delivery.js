// A copy's way to its recipient's destination.

import { act, get, isPassing, nullIfGone, RETRY_MS } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { fill, h, pause } from "../kit/dom.js";
import { ask, showError } from "../kit/feedback.js";
import { inPlainWords, moment } from "../kit/format.js";

/** @import { Child, Job, Recipient, Schemas } from "../types.js" */
/** @typedef {Schemas["Delivery"]} Delivery */

/**
 * Null if none was asked for.
 * @param {Job} job
 * @param {AbortSignal} [signal]
 */
export const deliveryOf = (job, signal) =>
  get(`/v1/jobs/${job.id}/delivery`, {}, { signal }).catch(nullIfGone);

/** @param {Delivery | null} delivery */
const isUnderWay = (delivery) => delivery?.status === "waiting" || delivery?.status === "writing";

/**
 * @param {Delivery} delivery
 * @returns {Child}
 */
export function deliveryInWords({ status, waits_for, destination, folder, error, delivered_at }) {
  const to = destination && [" to ", h("bdi", destination)];
  const delay = waits_for && `. ${inPlainWords(`it waits for ${waits_for}`)}`;
  if (delivered_at)
    return ["Delivered", to, ` on ${moment(delivered_at)}, in the folder `, h("code", folder)];
  if (status === "writing") return ["Being delivered", to, delay];
  if (status === "waiting") return ["To be delivered", to, delay];
  if (error) return h("span.error", `The delivery failed. ${inPlainWords(error.detail)}`);
  return "The delivery was cancelled";
}

/**
 * The button that delivers a copy, and a line that follows the delivery to its end.
 * @param {Job} job
 * @param {Recipient | null} recipient
 * @param {() => Promise<unknown>} onChange It must call `refresh`.
 */
export function deliveryControls(job, recipient, onChange) {
  const state = h("p", { role: "status" });
  async function deliver() {
    const body = h(
      "p",
      "The file and its data note are written where the recipient can fetch them. From then on it counts as sent, and cannot be withdrawn.",
    );
    const work = () => act(`/v1/jobs/${job.id}/deliver`);
    if (await ask({ title: `Deliver it to ${recipient?.destination}?`, body, confirm: "Deliver it", work }))
      await onChange();
  }
  const start = button("Deliver", deliver);
  const cancel = button(
    "Cancel the delivery",
    () => act(`/v1/jobs/${job.id}/withdraw`).finally(onChange),
    ".quiet",
  );
  let isWatching = false;

  /** It ends when the user has left the screen. */
  async function watch() {
    isWatching = true;
    await pause(RETRY_MS);
    isWatching = false;
    if (state.isConnected) await onChange().catch((error) => (isPassing(error) ? watch() : showError(error)));
  }

  /**
   * Resolves to whether any of the copy may have been written.
   * @param {boolean} isOutdated
   * @param {boolean} isReleased
   */
  async function refresh(isOutdated, isReleased) {
    const delivery = recipient && (await deliveryOf(job));
    const isAsked = isUnderWay(delivery) || delivery?.status === "delivered";
    start.hidden = !recipient?.destination || !job.links.note || isOutdated || isAsked;
    // Withdrawing is the way to cancel, and must not also unsay a download.
    cancel.hidden = delivery?.status !== "waiting" || isReleased;
    fill(state, delivery && deliveryInWords(delivery)).hidden = !delivery;
    if (isUnderWay(delivery) && delivery?.waits_for !== "approval" && !isWatching) watch();
    return delivery?.sequence != null;
  }
  return { start, cancel, state, refresh };
}
