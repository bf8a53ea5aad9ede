// A second key looks at a file and signs it off, before it can go to its recipient.

import { download, get, post } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { toast } from "../kit/feedback.js";
import { moment } from "../kit/format.js";

/** @import { Job } from "../types.js" */

/** @param {Job} job */
const approved = ({ approved_at }) => approved_at && h("p", `Approved on ${moment(approved_at)}.`);

/**
 * @param {Job} job
 * @param {() => unknown} onApproved
 */
export async function approvalStep(job, onApproved) {
  if (job.approved_at) return approved(job);
  const { key_id, scopes } = await get("/v1/me");
  if (!scopes.includes("approve") || key_id === job.submitted_by)
    return h("p", "Another key must approve this file first. Its holder can sign in and open this page.");

  async function review() {
    await download(`/v1/jobs/${job.id}/review`);
    approval.removeAttribute("disabled");
  }
  async function approve() {
    const signed = await post(`/v1/jobs/${job.id}/approve`, { output_sha256: job.result?.output_sha256 });
    fill(step, approved(signed));
    toast("good", "The file can now be sent.");
    onApproved();
  }
  const approval = button("Approve", approve, "", { disabled: true });
  const step = h(
    "div.stack",
    h("p", "This file needs your approval. Review it first: the copy that you get does not count as sent."),
    h("div.row", button("Review the file", review), approval),
  );
  return step;
}
