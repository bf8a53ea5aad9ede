// Getting a verified file to its recipient: as a download, or through a link that expires.

import { deliveryControls } from "../feeds/delivery.js";
import { act, download, get, getAll } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { ask, notice, toast } from "../kit/feedback.js";
import { inPlainWords, moment } from "../kit/format.js";
import { nameOf } from "../parts/recipient.js";
import { approvalStep } from "./approval.js";
import { linkEntry, makeLink } from "./links.js";
import { findRelease, refusesAsOutdated, releaseInWords } from "./standing.js";

/** @import { Child, Job, Recipient, Schemas } from "../types.js" */

/**
 * @param {Job} job
 * @param {object} [options]
 * @param {Child} [options.change]
 * @param {() => unknown} [options.hideAgain]
 * @param {(isOutdated: boolean) => unknown} [options.onVerdict]
 */
export async function shareCard(job, { change, hideAgain, onVerdict } = {}) {
  const recipient = job.recipient ? await get(`/v1/recipients/${job.recipient}`) : null;
  const live = (await getAll(`/v1/jobs/${job.id}/links`)).filter(
    (link) => Date.parse(link.expires_at) > Date.now(),
  );
  const links = h(
    "ul.marks.links",
    live.map((link) => linkEntry(link)),
  );
  const [refusal, approval, state] = [h("div"), h("div"), h("small", { role: "status" })];
  const delivery = deliveryControls(job, recipient, refresh);
  /** @type {boolean | undefined} Whether a download in this tab was whole. The service may hear of it later. */
  let hasArrived;

  /** Asks the gate, so that nothing is offered that it would refuse. */
  async function refresh() {
    job = await get(`/v1/jobs/${job.id}`);
    const verdict = await get(`/v1/jobs/${job.id}/gate`);
    const isOutdated = refusesAsOutdated(verdict.refusal);
    const release = job.released_at && recipient && (await findRelease(job.id, recipient.id));
    const isBroken = release && !(hasArrived ?? release.download !== "unfinished");
    fill(
      refusal,
      isOutdated && (await refusalNotice(verdict, recipient, hideAgain, refresh)),
      isBroken && brokenDownload(),
    );
    fill(
      approval,
      !isOutdated && recipient?.requires_approval && approvalStep(job, verdict.may_approve, refresh),
    );
    fill(state, !isOutdated && sendingInWords(job, recipient));
    for (const way of ways) way.disabled = Boolean(verdict.refusal);
    const isWritten = await delivery.refresh(isOutdated, Boolean(job.released_at));
    withdrawal.hidden = !job.released_at || isWritten;
    await onVerdict?.(isOutdated);
  }

  /** @param {() => Promise<unknown>} release */
  async function throughGate(release) {
    try {
      await release();
    } catch (error) {
      if (!["release_outdated", "approval_required"].includes(error.code)) throw error;
    } finally {
      // A download that broke off has counted all the same.
      await refresh();
    }
  }

  async function save() {
    try {
      await download(job.links.output);
      hasArrived = true;
    } catch (error) {
      if (error.code === "unreachable") hasArrived ??= false;
      throw error;
    }
  }

  async function addLink() {
    const made = await makeLink(job);
    if (made) links.prepend(linkEntry(made));
    links.querySelector("input")?.select();
  }

  async function withdrawOwn() {
    if (!(await withdraw(job.id, "this release"))) return;
    fill(links);
    await refresh();
  }

  const ways = [
    button("Download the file", () => throughGate(save), ".primary"),
    button("Make a download URL", () => throughGate(addLink)),
  ];
  const withdrawal = button("Withdraw", withdrawOwn, ".quiet");
  const actions = h("div.row", ways, delivery.start, change, withdrawal, delivery.cancel);
  await refresh();
  return h(
    "section.card.actions",
    refusal,
    approval,
    actions,
    delivery.state,
    state,
    replacedRows(job),
    links,
  );
}

/** @param {Job} job */
const replacedRows = ({ links: { replaces } }) =>
  replaces &&
  h(
    "div.row",
    h("span", "This file replaces rows that they already have, and they must delete those first."),
    button("Save the list of replaced rows", () => download(replaces), ".quiet"),
  );

const brokenDownload = () =>
  notice(
    "warn",
    "The download did not finish",
    h(
      "p",
      "A part of the file may have left, so it counts as sent. Download it again, or withdraw it if none of it reached the recipient.",
    ),
  );

/**
 * Only a release has a recipient, and passes the gate.
 * @param {Job} job
 * @param {Recipient | null} recipient
 */
function sendingInWords({ released_at }, recipient) {
  if (!recipient)
    return "Send one copy only. Two copies of the same data, made with different settings, can be merged to undo the hiding.";
  const name = h("b", h("bdi", nameOf(recipient)));
  return released_at
    ? ["This copy counts as sent to ", name, ` since ${moment(released_at)}.`]
    : [
        `${recipient.destination ? "A download, a URL or a delivery" : "A download or a URL"} counts as sending the file to `,
        name,
        ". After that, a copy that would undo it is refused.",
      ];
}

/**
 * @param {Schemas["GateVerdict"]} verdict
 * @param {Recipient | null} recipient
 * @param {(() => unknown) | undefined} hideAgain
 * @param {() => unknown} onWithdrawn
 */
async function refusalNotice({ refusal, outdated_by, release }, recipient, hideAgain, onWithdrawn) {
  const [name, other] = [
    nameOf(recipient),
    release && (await releaseInWords(release, recipient?.id ?? null)),
  ];
  const causes = {
    other_edits: `The copy of ${other}, gave ${name} the same transactions with other edits. Side by side, the two would undo the hiding.`,
    other_release: `This copy was not checked together with ${other}, which ${name} has. Merged, the two could show a secret.`,
    withdrawal: "It builds on a release that has since been withdrawn.",
    policy: "Its policy has been made stricter since, and this copy falls short of it.",
    catalogue: "The product catalogue has changed since, or is not ready, and may mark more of its products.",
  };
  const ways = [
    hideAgain && button("Hide the secrets again", hideAgain, ".primary"),
    release &&
      button(
        "Withdraw the earlier release",
        async () => (await withdraw(release, "the earlier release")) && onWithdrawn(),
      ),
  ];
  const text = outdated_by ? causes[outdated_by] : inPlainWords(refusal?.detail ?? "");
  return notice("bad", "Why it cannot be sent", h("p", text), h("div.row", ways));
}

/**
 * Resolves to whether the user went ahead.
 * @param {string} id
 * @param {string} name
 */
export async function withdraw(id, name) {
  const body = h(
    "p",
    "Do this only if the file never reached the recipient, and delete your copies of it. Its download URLs stop working, and later files are not checked against it, so whoever has both could undo the hiding.",
  );
  const work = () => act(`/v1/jobs/${id}/withdraw`);
  const isDone = await ask({
    title: `Withdraw ${name}?`,
    body,
    confirm: "It was never sent",
    danger: true,
    work,
  });
  if (isDone) toast("good", "The release is withdrawn.");
  return isDone;
}
