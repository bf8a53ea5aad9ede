// Naming a recipient, and changing one.

import { destinationField } from "../feeds/locations.js";
import { getAll, getTagged, patch, post, Problem } from "../kit/api.js";
import { check, field, nameInput, select } from "../kit/controls.js";
import { ask } from "../kit/feedback.js";
import { pick } from "../kit/json.js";
import { fieldSchema } from "../kit/schema.js";

/** @import { Recipient } from "../types.js" */

/**
 * A job that names no recipient is for the one called `default`.
 * @param {Recipient} recipient
 */
export const isNamed = ({ name }) => name !== "default";

/** @param {Recipient | null | undefined} recipient */
export const nameOf = (recipient) =>
  recipient && isNamed(recipient) ? recipient.name : "the unnamed recipient";

/**
 * For a heading or a list, where `nameOf` is for a sentence.
 * @param {Recipient} recipient
 */
export const titleOf = (recipient) => (isNamed(recipient) ? recipient.name : "Unnamed recipient");

/**
 * Resolves to the recipient as saved, or to null if the user gave up.
 * @param {Recipient} [shown] As the page has it, which may have been opened long ago.
 */
export async function editRecipient(shown) {
  const stored = shown && (await getTagged(`/v1/recipients/${shown.id}`));
  const old = stored?.value;
  const policies = await getAll("/v1/policies");
  const name = nameInput(old?.name, fieldSchema("RecipientBody", "name"));
  /** @type {[string, string][]} */
  const choices = policies.map(({ id, name }) => [id, name]);
  const policy = select([["", "None yet: choose the secrets with a file"], ...choices], old?.policy ?? "");
  const destination = await destinationField(old);
  let requires_approval = old?.requires_approval ?? false;
  const body = [
    field("Name", name, "The company or person. Each later file builds on what they were sent."),
    policies.length > 0 && field("Policy", policy, "What they must not learn."),
    destination.field,
    check(
      "A second person must approve each file",
      requires_approval,
      (on) => (requires_approval = on),
      "They need a key of their own, with the scopes read and approve.",
    ),
  ];
  /** @type {Recipient | null} */
  let saved = null;
  async function work() {
    const fields = {
      name: name.value.trim(),
      policy: policy.value || null,
      requires_approval,
      destination: destination.value(),
    };
    saved = await (stored ? saveChanges(stored, fields) : post("/v1/recipients", fields));
  }
  await ask({
    title: old ? `Change ${nameOf(old)}` : "New recipient",
    body,
    confirm: old ? "Save" : "Add",
    work,
  });
  return /** @type {Recipient | null} */ (saved);
}

/**
 * Sends only the fields that differ from those that the form began with.
 * @param {{ value: Recipient, tag: string }} stored
 * @param {Partial<Recipient>} fields
 */
async function saveChanges(stored, fields) {
  const path = /** @type {const} */ (`/v1/recipients/${stored.value.id}`);
  const names = /** @type {(keyof Recipient)[]} */ (Object.keys(fields));
  const changed = names.filter((name) => fields[name] !== stored.value[name]);
  try {
    return await patch(path, pick(fields, changed), stored.tag);
  } catch (error) {
    if (error.code !== "precondition_failed") throw error;
    stored.tag = (await getTagged(path)).tag;
    const detail = "somebody else has just changed this recipient. Save again to add your changes to theirs";
    throw new Problem({ code: error.code, detail });
  }
}
