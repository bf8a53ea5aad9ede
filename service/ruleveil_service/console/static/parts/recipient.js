// Who the release is for. A recipient brings its policy along.

import { get } from "../kit/api.js";
import { field, select } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { handling } from "../kit/feedback.js";
import { largestPage } from "../kit/schema.js";
import { covers } from "./policy.js";

/** @import { Policy, Recipient } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * A job that names no recipient is for the one called `default`.
 * @param {Recipient} recipient
 */
export const isNamed = ({ name }) => name !== "default";

/**
 * The owner's named recipients. The draft is then for the one that the service would take, if any.
 * @param {Draft} draft
 */
export async function namedRecipients(draft) {
  const { data } = await get("/v1/recipients", { limit: largestPage("/v1/recipients") });
  const named = data.filter(isNamed);
  const bound = named.filter(({ policy }) => policy && policy === draft.spec.policy);
  const chosen =
    named.find(({ id }) => id === draft.spec.recipient) ?? (bound.length === 1 ? bound[0] : null);
  draft.update({ recipient: chosen?.id, policy: chosen?.policy ?? draft.spec.policy });
  return named;
}

/**
 * @param {Recipient[]} recipients
 * @param {Policy | null} policy
 * @param {Draft} draft
 * @param {() => unknown} reload
 */
export function recipientCard(recipients, policy, draft, reload) {
  /** @param {Recipient | undefined} recipient */
  async function choose(recipient) {
    // One recipient's policy takes the place of another's, but marks that were made by hand stay.
    const leavesPolicy = policy && (recipient?.policy || recipients.some((any) => any.policy === policy.id));
    const own = draft.spec.sensitive.filter(
      (mark) => !leavesPolicy || !policy.spec.sensitive.some((bound) => covers(mark, bound)),
    );
    if (recipient?.policy) {
      const { id, spec } = await get(`/v1/policies/${recipient.policy}`);
      draft.replace({ ...spec, sensitive: own, policy: id });
    } else if (leavesPolicy) draft.update({ policy: null });
    draft.update({ recipient: recipient?.id, based_on: undefined });
    reload();
  }
  /** @type {[string, string][]} */
  const choices = recipients.map(({ id, name }) => [id, name]);
  /** @type {HTMLSelectElement} */
  const menu = select([["", "Not named"], ...choices], draft.spec.recipient ?? "", {
    onchange: handling(() => choose(recipients[menu.selectedIndex - 1])),
  });
  const chosen = recipients[menu.selectedIndex - 1];
  const hint = chosen
    ? `The file builds on all that they were sent.${chosen.requires_approval ? " Another key must approve it before it can leave." : ""}`
    : "Choose one to use their policy, and to build on all that they were sent.";
  return h("section.card", field("Recipient", menu, hint));
}
