// Getting a verified file to its recipient: as a download, or through a link that expires.

import { act, download, get, post, remove } from "../kit/api.js";
import { button, field, input, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { ask, notice, toast } from "../kit/feedback.js";
import { moment, plural } from "../kit/format.js";
import { fieldSchema } from "../kit/schema.js";
import { approvalStep } from "./approval.js";
import { isNamed } from "./recipient.js";

/** @import { Problem } from "../kit/api.js" */
/** @import { Child, Job, Recipient, Schemas } from "../types.js" */

/** @type {Record<string, string>} */
const REFUSALS = {
  release_outdated: "This file cannot be sent",
  approval_required: "This file needs approval",
};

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
 * @param {() => unknown} [resubmit]
 */
export async function shareCard(job, change, resubmit) {
  const path = /** @type {const} */ (`/v1/jobs/${job.id}/links`);
  const live = (await get(path)).data.filter((link) => Date.parse(link.expires_at) > Date.now());
  const [links, refusal] = [h("ul.marks.links", live.map(linkEntry)), h("div", { hidden: true })];
  const recipient = job.recipient ? await get(`/v1/recipients/${job.recipient}`) : null;

  async function withdrawOwn() {
    if (!(await withdraw(job.id, "this release"))) return;
    fill(links);
    withdrawal.hidden = true;
  }
  const withdrawal = button("Withdraw", withdrawOwn, ".quiet", { hidden: !job.released_at });

  /** @param {() => Promise<unknown>} release */
  async function throughGate(release) {
    refusal.hidden = true;
    try {
      await release();
      withdrawal.hidden = !recipient;
    } catch (error) {
      if (!Object.hasOwn(REFUSALS, error.code)) throw error;
      fill(
        refusal,
        refusalNotice(error, resubmit, () => (refusal.hidden = true)),
      ).hidden = false;
    }
  }

  async function makeLink() {
    const lifetime = lifetimeMenu();
    const body = [
      h("p.muted", "Anyone who has the link can download the file, and nothing else. They need no key."),
      field("It works for", lifetime),
    ];
    if (!(await ask({ title: "Make a link for the recipient", body, confirm: "Make the link" }))) return;
    await throughGate(async () => {
      links.prepend(linkEntry(await post(path, { expires_in: Number(lifetime.value) })));
      links.querySelector("input")?.select();
    });
  }

  const actions = [
    button("Download the file", () => throughGate(() => download(job.links.output)), ".primary"),
    button("Make a link", makeLink),
    change,
    withdrawal,
  ];
  return h(
    "section.card.actions",
    recipient?.requires_approval && (await approvalStep(job, () => (refusal.hidden = true))),
    h("div.row", actions),
    h("small", caution(recipient)),
    refusal,
    links,
  );
}

/**
 * Only a release has a recipient, and passes the gate.
 * @param {Recipient | null} recipient
 */
function caution(recipient) {
  if (!recipient)
    return "Send one copy only. Two copies of the same data, made with different settings, can be merged to undo the hiding.";
  return [
    "A download or a link counts as sending the file",
    isNamed(recipient) && [" to ", h("b", h("bdi", recipient.name))],
    ". After that, a copy that would undo it is refused.",
  ];
}

/**
 * @param {Problem} error
 * @param {(() => unknown) | undefined} resubmit
 * @param {() => unknown} onWithdrawn
 */
function refusalNotice({ code, message }, resubmit, onWithdrawn) {
  // Only the message names the release that is in the way, and its last path is the service's own.
  const earlier = message.match(/\/v1\/jobs\/(\w+)\/withdraw\.$/)?.[1];
  const ways = [
    code === "release_outdated" && resubmit && button("Hide the secrets again", resubmit),
    earlier &&
      button("Withdraw the earlier release", async () => (await withdraw(earlier, earlier)) && onWithdrawn()),
  ];
  // The buttons stand for the message's advice, which is in the API's terms.
  const text =
    code === "approval_required" ? "Nothing was sent." : message.replace(/ Submit the job again.*/, "");
  return notice("bad", REFUSALS[code], h("p", text), ways.some(Boolean) && h("div.row", ways));
}

/**
 * Resolves to whether the user went ahead.
 * @param {string} id
 * @param {string} name
 */
async function withdraw(id, name) {
  const body = h(
    "p",
    "Do this only if the file never reached the recipient, and delete your copies of it. Its links stop working, and later files are not checked against it, so whoever has both could undo the hiding.",
  );
  if (!(await ask({ title: `Withdraw ${name}?`, body, confirm: "It was never sent", danger: true })))
    return false;
  await act(`/v1/jobs/${id}/withdraw`);
  toast("good", "The release is withdrawn.");
  return true;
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
