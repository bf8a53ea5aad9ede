// A second key looks at a file and signs it off, before it can go to its recipient.

import { download, post } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { toast } from "../kit/feedback.js";
import { moment } from "../kit/format.js";

/** @import { Job } from "../types.js" */

/**
 * @param {Job} job
 * @param {boolean} mayApprove
 * @param {() => unknown} onChange
 */
export function approvalStep(job, mayApprove, onChange) {
  if (job.approved_at) return h("p", `Approved on ${moment(job.approved_at)}.`);
  if (job.released_at) return null;
  if (!mayApprove) {
    const text = "A second person must approve this file first. They will find it on the recipient's page.";
    return h("div.row", h("p", text), button("Check again", onChange, ".quiet"));
  }

  async function review() {
    await download(`/v1/jobs/${job.id}/review`);
    approval.disabled = false;
  }
  async function approve() {
    await post(`/v1/jobs/${job.id}/approve`, { output_sha256: job.result?.output_sha256 });
    await onChange();
    toast("good", "The file can now be sent.");
  }
  const approval = button("Approve", approve, "", { disabled: true });
  return h(
    "div.stack",
    h("p", "This file needs your approval. Review it first: the copy that you get does not count as sent."),
    h("div.row", button("Review the file", review), approval),
  );
}
