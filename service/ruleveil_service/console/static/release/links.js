// Links, which let a recipient fetch one file without a key.

import { me } from "../kit/account.js";
import { post, remove } from "../kit/api.js";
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
 * Resolves to null if the user gave up.
 * @param {Job} job
 */
export async function makeLink(job) {
  const lifetime = lifetimeMenu();
  const body = [
    h("p.muted", "Anyone who has the URL can download the file, and nothing else. They need no key."),
    field("It works for", lifetime),
  ];
  if (!(await ask({ title: "Make a download URL", body, confirm: "Make the URL" }))) return null;
  const made = await post(`/v1/jobs/${job.id}/links`, { expires_in: Number(lifetime.value) });
  // Behind a proxy, the service may know only its inner address. This page's is the one that works outside.
  const here = new URL(made.url.slice(made.url.lastIndexOf("downloads/")), document.baseURI).href;
  return { ...made, url: me().public_url ? made.url : here };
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
 * @param {Child} [file]
 */
export function linkEntry({ id, url, expires_at, downloads }, file) {
  const entry = h("li");
  const address = url && input(url, { readonly: true, "aria-label": "URL for the recipient" });
  /** @param {string} text */
  const copy = async (text) => {
    await navigator.clipboard.writeText(text);
    toast("good", "Copied the URL.");
  };
  const revoke = async () => {
    await remove(`/v1/links/${id}`);
    entry.remove();
    toast("good", "The URL no longer works.");
  };
  const isLocal = url && /^(localhost|127\.|\[::1])/.test(new URL(url).hostname);
  const until = h(
    "small",
    `${url ? `Works${isLocal ? " on this computer only," : ""}` : `A URL with ${plural(downloads, "download")}, which works`} until ${moment(expires_at)}`,
  );
  return fill(
    entry,
    file,
    address,
    url && navigator.clipboard && button("Copy", () => copy(url)),
    until,
    button("Revoke", revoke, ".quiet"),
  );
}
