// Getting a verified file to its recipient: as a download, or through a link that expires.

import { download, get, post, remove } from "../kit/api.js";
import { button, field, input, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { ask, toast } from "../kit/feedback.js";
import { moment, plural } from "../kit/format.js";
import { fieldSchema } from "../kit/schema.js";

/** @import { Child, Job, Schemas } from "../types.js" */

const HOUR = 3600;
const DAY = 24 * HOUR;
/** @type {[seconds: number, label: string][]} */
const LIFETIMES = [
  [HOUR, "An hour"],
  [DAY, "A day"],
  [7 * DAY, "A week"],
  [30 * DAY, "30 days"],
];

/**
 * @param {Job} job
 * @param {Child} [change]
 */
export async function shareCard(job, change) {
  const path = /** @type {const} */ (`/v1/jobs/${job.id}/links`);
  const live = (await get(path)).data.filter((link) => Date.parse(link.expires_at) > Date.now());
  const links = h("ul.marks.links", live.map(linkEntry));

  async function makeLink() {
    const lifetime = lifetimeMenu();
    const body = [
      h("p.muted", "Anyone who has the link can download the file, and nothing else. They need no key."),
      field("It works for", lifetime),
    ];
    if (!(await ask({ title: "Make a link for the recipient", body, confirm: "Make the link" }))) return;
    links.prepend(linkEntry(await post(path, { expires_in: Number(lifetime.value) })));
    links.querySelector("input")?.select();
  }

  const actions = [
    button("Download the file", () => download(job.links.output), ".primary"),
    button("Make a link", makeLink),
    change,
  ];
  const warning = h(
    "small",
    "Send one copy only. Two copies of the same data, made with different settings, can be merged to undo the hiding.",
  );
  return h("section.card.actions", h("div.row", actions), warning, links);
}

/** The usual lifetimes that the service allows, and its default, which is chosen. */
function lifetimeMenu() {
  const { default: chosen, maximum = Infinity } = fieldSchema("LinkBody", "expires_in");
  const inWords = chosen < DAY ? plural(chosen / HOUR, "hour") : plural(chosen / DAY, "day");
  const choices = [...new Map([[chosen, inWords], ...LIFETIMES])].filter(([seconds]) => seconds <= maximum);
  return select(
    choices.toSorted(([one], [other]) => one - other),
    chosen,
  );
}

/**
 * The service shows a link's address only when it is made.
 * @param {Schemas["Link"] & { url?: string }} link
 */
function linkEntry({ id, url, expires_at, downloads }) {
  const entry = h("li");
  const address = url && input(url, { readonly: true, "aria-label": "Link for the recipient" });
  /** @param {string} text */
  const copy = async (text) => {
    await navigator.clipboard.writeText(text);
    toast("good", "Copied the link.");
  };
  const revoke = async () => {
    await remove(`/v1/links/${id}`);
    entry.remove();
    toast("good", "The link no longer works.");
  };
  const isLocal = url && /^(localhost|127\.|\[::1])/.test(new URL(url).hostname);
  const until = h(
    "small",
    `${url ? `Works${isLocal ? " on this computer only," : ""}` : `A link with ${plural(downloads, "download")}, which works`} until ${moment(expires_at)}`,
  );
  return fill(
    entry,
    address,
    url && navigator.clipboard && button("Copy", () => copy(url)),
    until,
    button("Revoke", revoke, ".quiet"),
  );
}
