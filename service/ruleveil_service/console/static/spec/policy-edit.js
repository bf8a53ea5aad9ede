// Changes to a policy. They bind nobody until they are saved, and until then this tab remembers them.

import { getTagged, put } from "../kit/api.js";
import { merged, same, without } from "../kit/json.js";
import { forget, recall, store } from "../kit/session.js";
import { completed } from "./spec.js";

/** @import { Editor, Hider, Policy, ReadyDataset, Spec } from "../types.js" */

/**
 * The policy's spec, with this tab's changes.
 * @param {Policy} policy
 * @returns {Partial<Spec>}
 */
function asEdited(policy) {
  const [base, changed] = recall(policy.id) ?? [];
  return merged(base, changed, policy.spec);
}

/** @param {Policy} policy */
export const hasUnsavedChanges = (policy) => !same(completed(asEdited(policy)), completed(policy.spec));

/** @implements {Editor} */
export class PolicyEdit {
  #tag;

  /**
   * @param {{ value: Policy, tag: string }} stored
   * @param {ReadyDataset | null} dataset
   * @param {Hider[]} hiders
   */
  constructor({ value: policy, tag }, dataset, hiders) {
    this.policy = policy;
    this.dataset = dataset;
    this.hiders = hiders;
    this.#tag = tag;
    this.given = asEdited(policy);
  }

  get spec() {
    return completed(this.given);
  }

  get isChanged() {
    return hasUnsavedChanges(this.policy);
  }

  /** @param {Partial<Spec>} changes */
  update(changes) {
    this.given = { ...this.given, ...changes };
    store(this.policy.id, [this.policy.spec, this.given]);
  }

  /** @type {Editor["remove"]} */
  async remove(field, entry) {
    this.update({ [field]: without(/** @type {unknown[]} */ (this.spec[field]), [entry]) });
    return true;
  }

  isFromPolicy = () => false;

  discard() {
    forget(this.policy.id);
  }

  /** Fails as `precondition_failed` if somebody else has saved another version. */
  async save() {
    await put(`/v1/policies/${this.policy.id}`, { name: this.policy.name, spec: this.given }, this.#tag);
    this.discard();
  }

  /** @param {string} name */
  async rename(name) {
    const path = /** @type {const} */ (`/v1/policies/${this.policy.id}`);
    const { value, tag } = await getTagged(path);
    await put(path, { name, spec: value.spec }, tag);
  }
}
