// Saving the draft as a policy, and working under one.

import { get, post, put } from "../kit/api.js";
import { button, field, input } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { ask, toast } from "../kit/feedback.js";
import { fieldSchema } from "../kit/schema.js";

/** @import { Mark, Policy, Recipient } from "../types.js" */
/** @import { Draft } from "./draft.js" */

const PURPOSE =
  "A policy keeps these thresholds, marks and settings for next month's file. A release under it can be stricter, but never looser.";

/**
 * The policy that the draft is under, if any.
 * The service adds its marks to a job's, so the draft gets them too.
 * @param {Draft} draft
 */
export async function policyInForce(draft) {
  if (!draft.spec.policy) return null;
  try {
    const policy = await get(`/v1/policies/${draft.spec.policy}`);
    const missing = policy.spec.sensitive.filter(
      (mark) => !draft.spec.sensitive.some((own) => covers(own, mark)),
    );
    const entries = [...draft.spec.protect, ...(policy.spec.protect ?? [])];
    const protect = [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
    // The service also takes from the policy any field that the draft lacks.
    draft.update({
      ...policy.spec,
      ...draft.spec,
      sensitive: [...draft.spec.sensitive, ...missing],
      protect,
    });
    return policy;
  } catch (error) {
    if (error.code !== "not_found") throw error;
    draft.update({ policy: null });
    return null;
  }
}

/**
 * @param {Mark} own
 * @param {Mark} mark
 */
export function covers({ both_ways: isReversed, ...own }, { both_ways: wantsReverse, ...mark }) {
  return JSON.stringify(own) === JSON.stringify(mark) && (isReversed || !wantsReverse);
}

/**
 * @param {Policy} policy
 * @param {Draft} draft
 * @param {Recipient[]} recipients
 * @param {() => unknown} reload
 */
export function policyBanner(policy, draft, recipients, reload) {
  const leave = () => {
    draft.update({ policy: null });
    reload();
  };
  const isBound = recipients.some(({ id, policy }) => id === draft.spec.recipient && policy);
  const text = h(
    "p",
    "Under the policy ",
    h("b", policy.name),
    ". Its marks always apply. You can make this release stricter; to loosen a setting, save it to the policy first.",
  );
  return h("div.banner.row.apart", text, !isBound && button("Stop using it", leave, ".quiet"));
}

/**
 * @param {Draft} draft
 * @param {() => unknown} reload
 */
export function savePolicyButton(draft, reload) {
  return button("Save as a policy", async () => {
    const name = input("", {
      required: true,
      maxlength: fieldSchema("PolicyBody", "name").maxLength,
      placeholder: "Monthly file for a supplier",
    });
    const body = [h("p.muted", PURPOSE), field("Name", name)];
    if (!(await ask({ title: "Save as a policy", body, confirm: "Save" }))) return;
    const policy = await post("/v1/policies", { name: name.value, spec: draft.reusable });
    draft.update({ ...policy.spec, policy: policy.id });
    reload();
  });
}

/**
 * @param {Policy} policy
 * @param {Draft} draft
 */
export function updatePolicyButton({ id, name, spec }, draft) {
  return button("Save to the policy", async () => {
    await put(`/v1/policies/${id}`, { name, spec: { ...draft.reusable, based_on: spec.based_on } });
    toast("good", `The policy ${name} now has these marks and settings, as a new version.`);
  });
}
