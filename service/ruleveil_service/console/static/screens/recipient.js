// One recipient: their secrets, what they were sent, what waits for them, and the links that still work.

import { deliveryInWords } from "../feeds/delivery.js";
import { may } from "../kit/account.js";
import { get, getAll, getTagged, nullIfGone, put, remove } from "../kit/api.js";
import { badge, button, heading, link, table } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { moment, number } from "../kit/format.js";
import { lastFileUnder, showNames } from "../parts/product-names.js";
import { editRecipient, isNamed, nameOf, titleOf } from "../parts/recipient.js";
import { dropZone } from "../parts/upload.js";
import { fileNames, jobList } from "../release/job-list.js";
import { linkEntry } from "../release/links.js";
import { withdraw } from "../release/share.js";
import { marksInBrief } from "../spec/words.js";

/** @import { Child, Context, Dataset, Job, Recipient, Release } from "../types.js" */

/** @param {Context} context */
export async function recipientScreen(context) {
  const { view, signal, reload, id } = context;
  const recipient = await get(`/v1/recipients/${id}`, {}, { signal });
  const query = { recipient: recipient.id, kind: "sanitize" };
  const fileName = await fileNames(signal);
  const [releases, links, jobs, work, secrets] = await Promise.all([
    getAll(`/v1/recipients/${recipient.id}/releases`, {}, { signal }),
    getAll("/v1/links", { recipient: recipient.id }, { signal }),
    getAll("/v1/jobs", { ...query, status: "succeeded" }, { signal }),
    jobList(query, signal, fileName, h("p.muted", "No copy has been made for them yet.")),
    secretsCard(recipient, signal),
  ]);
  const keys =
    may("admin") && releases.some((release) => release.approved_by) ? await getAll("/v1/keys") : [];

  /** @param {Dataset} dataset */
  async function address(dataset) {
    const path = /** @type {const} */ (`/v1/datasets/${dataset.id}/draft`);
    await put(path, { recipient: recipient.id }, (await getTagged(path)).tag);
  }

  /** @param {Release} release */
  function row(release) {
    const job = jobs.find((each) => each.id === release.id);
    const approver = keys.find((key) => key.id === release.approved_by)?.name || "a second key";
    const name = release.dataset_name ?? fileName(release.dataset);
    const undo = async () => (await withdraw(release.id, "this release")) && reload();
    return [
      [
        job ? link(name, `/jobs/${job.id}`) : name,
        release.policy_version && h("small", `Policy version ${release.policy_version}`),
      ],
      [
        moment(release.created_at),
        release.download === "unfinished" && h("div", badge("warn", "Download not finished")),
        release.fetched_at && h("small", `Fetched by URL ${moment(release.fetched_at)}`),
        release.delivery && h("small", deliveryInWords(release.delivery)),
      ],
      release.approved_by
        ? [`By ${approver}`, job?.approved_at && h("small", moment(job.approved_at))]
        : h("span.muted", "No approval needed"),
      !release.fetched_at && !release.delivery?.folder && button("Withdraw", undo, ".quiet"),
    ];
  }

  /** @type {(title: string, content: Child, whenEmpty: string) => HTMLElement} */
  const section = (title, content, whenEmpty) =>
    h("section.card", { "aria-label": title }, h("h2", title), content || h("p.muted", whenEmpty));
  /** @type {(id: string) => Job | undefined} */
  const jobOf = (id) => jobs.find((job) => job.id === id);
  const liveLinks = links.map((each) =>
    linkEntry(each, link(fileName(jobOf(each.job)?.dataset ?? ""), `/jobs/${each.job}`)),
  );
  work.prepend(h("h2", "Every copy made for them"));
  fill(
    view,
    heading(
      titleOf(recipient),
      about(recipient),
      button("Change", async () => (await editRecipient(recipient)) && reload()),
      button("Delete", () => erase(recipient, releases.length), ".quiet"),
    ),
    h("div.columns.even.level", dropZone("Drop their next file here", signal, address), secrets),
    section(
      "Sent",
      releases.length > 0 && table(["File", "Sent", "Approval", ""], releases.map(row), ".listing"),
      "Nothing has been sent to them.",
    ),
    section(
      "Download URLs",
      links.length > 0 && h("ul.marks.links", liveLinks),
      "No URL for their files works at present.",
    ),
    work,
  );
}

/** @param {Recipient} recipient */
function about(recipient) {
  if (!isNamed(recipient))
    return "Files that name nobody count as sent here. If they all went to one partner, change the name to theirs.";
  const sentences = [
    recipient.destination && `Their destination is ${recipient.destination}.`,
    recipient.requires_approval && "A second person must approve each file.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * @param {Recipient} recipient
 * @param {AbortSignal} signal
 */
async function secretsCard({ policy: id }, signal) {
  const policy = id && (await get(`/v1/policies/${id}`, {}, { signal }).catch(nullIfGone));
  const missing = id
    ? h(
        "p.notice.bad",
        "Their policy was deleted, so no file can be made for them. Choose Change to give them another.",
      )
    : h("p.muted", "Nothing yet. You choose the secrets with their first file.");
  const content = policy
    ? [
        showNames(h("div.lines", marksInBrief(policy.spec)), signal, await lastFileUnder(policy.id, signal)),
        h("p", link(`Policy ${policy.name}`, `/policies/${id}`), `, version ${policy.version}`),
      ]
    : missing;
  return h("section.card", h("h2", "What they must not learn"), content);
}

/**
 * @param {Recipient} recipient
 * @param {number} sent
 */
async function erase(recipient, sent) {
  const body = h(
    "p",
    "This erases their copies, reports and download URLs.",
    sent > 0 &&
      ` It also erases the record of what they were sent (${number(sent)} so far), so a later copy of the same data could undo that hiding.`,
    " This cannot be undone.",
  );
  const work = () => remove(`/v1/recipients/${recipient.id}`);
  if (await ask({ title: `Delete ${nameOf(recipient)}?`, body, confirm: "Delete", danger: true, work }))
    go("/recipients");
}
