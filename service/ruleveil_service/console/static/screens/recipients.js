import { get, getAll } from "../kit/api.js";
import { badge, button, heading, link } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { moment, plural } from "../kit/format.js";
import { lateCell, listing } from "../kit/listing.js";
import { editRecipient, titleOf } from "../parts/recipient.js";

/** @import { Context, Recipient } from "../types.js" */

/** @param {Context} context */
export async function recipientsScreen({ view, signal }) {
  const policies = await getAll("/v1/policies", {}, { signal });
  async function add() {
    const recipient = await editRecipient();
    if (recipient) go(`/recipients/${recipient.id}`);
  }
  /** @param {Recipient} recipient */
  function policyOf({ policy: id }) {
    const policy = policies.find((known) => known.id === id);
    return policy
      ? link(policy.name, `/policies/${id}`)
      : id
        ? badge("bad", "Deleted")
        : h("span.muted", "None yet");
  }
  const recipients = await listing({
    path: "/v1/recipients",
    signal,
    columns: {
      Recipient: (recipient) => link(titleOf(recipient), `/recipients/${recipient.id}`),
      Policy: policyOf,
      Sent: (recipient) => lateCell(signal, (signal) => sent(recipient, signal)),
      Approval: (recipient) =>
        recipient.requires_approval && lateCell(signal, (signal) => approval(recipient, signal)),
    },
    whenEmpty: empty(
      "No recipients yet",
      "A recipient is whoever gets your files. Each has secrets of their own, and a record of what they were sent.",
    ),
  });
  fill(
    view,
    heading("Recipients", "Who gets your files, and what each was sent.", button("New recipient", add)),
    recipients,
  );
}

/**
 * @param {Recipient} recipient
 * @param {AbortSignal} signal
 */
async function sent({ id }, signal) {
  const { data, total } = await get(`/v1/recipients/${id}/releases`, { limit: 1 }, { signal });
  return total
    ? `${plural(total, "file")}, the last on ${moment(data[0].created_at)}`
    : h("span.muted", "Nothing yet");
}

/**
 * @param {Recipient} recipient
 * @param {AbortSignal} signal
 */
async function approval({ id }, signal) {
  const jobs = await getAll("/v1/jobs", { recipient: id, kind: "sanitize", status: "succeeded" }, { signal });
  const open = jobs.filter((job) => job.links.output && !job.approved_at && !job.released_at);
  const gates = await Promise.all(open.map((job) => get(`/v1/jobs/${job.id}/gate`, {}, { signal })));
  const awaiting = open.filter((_, index) => gates[index].refusal?.code === "approval_required");
  if (!awaiting.length) return "Required";
  return awaiting.length === 1
    ? link(badge("warn", "A file awaits approval"), `/jobs/${awaiting[0].id}`)
    : link(badge("warn", `${plural(awaiting.length, "file")} await approval`), `/recipients/${id}`);
}
