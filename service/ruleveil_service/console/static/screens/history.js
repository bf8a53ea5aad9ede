import { get } from "../kit/api.js";
import { heading, link } from "../kit/controls.js";
import { fill } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { fileNames, jobList } from "../release/job-list.js";

/** @import { Context } from "../types.js" */

/**
 * The owner's jobs or, with an `id`, those on one dataset.
 * @param {Context} context
 */
export async function historyScreen({ view, signal, id }) {
  const scope = id
    ? `The work on ${(await get(`/v1/datasets/${id}`)).name}.`
    : "The work on all your files, newest first.";
  const nothing = empty(
    "Nothing here yet",
    "Releases, comparisons and rule searches are kept here.",
    link("Go to your files", "/", ".button"),
  );
  fill(
    view,
    heading("History", scope),
    await jobList({ dataset: id }, signal, await fileNames(signal), nothing),
  );
}
