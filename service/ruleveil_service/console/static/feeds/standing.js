// Where a feed stands, and each of its files.

import { badge, link } from "../kit/controls.js";

/** @import { Feed, Schemas, Tone } from "../types.js" */

/** @type {Record<Schemas["Step"]["state"], [Tone | "", string]>} */
const STATES = {
  collecting: ["", "Being collected"],
  reading: ["", "Being read"],
  queued: ["", "Waiting its turn"],
  running: ["", "Hiding the secrets"],
  awaiting_approval: ["warn", "Awaits approval"],
  delivering: ["", "Being delivered"],
  stopped: ["bad", "Stopped"],
  delivered: ["", "Delivered"], // Not green, since its verdict may be amber.
  unchanged: ["", "Unchanged, so not sent again"],
  read: ["", "Read as the catalogue"],
  skipped: ["", "Skipped"],
};

export const DELETION_WARNING =
  "The source is no longer watched, and what has yet to be sent is cancelled. Its files, copies and releases stay.";

/**
 * It leads to the job, if there is one.
 * @param {Schemas["Step"]} step
 */
export function stepBadge({ state, job }) {
  const shown = badge(...STATES[state]);
  return job ? link(shown, `/jobs/${job}`) : shown;
}

/**
 * The gravest thing that there is to say.
 * @param {Feed} feed
 */
export function feedBadge({ recipients, problem, is_busy }) {
  const states = recipients.map(({ step }) => step?.state);
  if (states.includes("stopped")) return badge(...STATES.stopped);
  if (problem) return badge("bad", "Cannot see its source");
  if (states.includes("awaiting_approval")) return badge(...STATES.awaiting_approval);
  return is_busy ? badge("", "Working") : badge("good", "Up to date");
}
