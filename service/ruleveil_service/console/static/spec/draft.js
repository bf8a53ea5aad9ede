// A file's next release: who it is for, and what the user has chosen over their policy.

import { may } from "../kit/account.js";
import { get, getAll, getTagged, nullIfGone, Problem, put } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { ask, toast } from "../kit/feedback.js";
import { listed } from "../kit/format.js";
import { keyOf, omit, pick, same, without } from "../kit/json.js";
import { isNamed, nameOf } from "../parts/recipient.js";
import { readingsOf } from "../reading/readings.js";
import { settle } from "./policy-change.js";
import { PROPOSED, proposalFor } from "./proposal.js";
import { SavedChoices } from "./saved-choices.js";
import { allReversed, changesFrom, completed, laidOver, markKey, withReverses } from "./spec.js";

/** @import { Choices, Editor, Hider, ListField, Policy, ReadyDataset, Recipient, Spec } from "../types.js" */
/** @import { Proposal } from "./proposal.js" */

/** @type {Hider[] | undefined} */
let knownHiders;

export const allHiders = async () => (knownHiders ??= (await get("/v1/hiders")).data);

/** @implements {Editor} */
export class Draft {
  /** @type {Recipient | null} */
  recipient = null;
  /** @type {Policy | null} */
  policy = null;
  /**
   * It is not saved with the choices, so it follows the reading and never goes on to another recipient.
   * @type {Proposal | null}
   */
  proposal = null;
  #policyTag = "";
  /** @type {{ content: Choices, policy: Policy | null, spec: Spec } | undefined} */
  #merged;

  /**
   * @param {ReadyDataset} dataset
   * @param {SavedChoices} saved
   * @param {Recipient[]} recipients
   * @param {Hider[]} hiders
   */
  constructor(dataset, saved, recipients, hiders) {
    this.dataset = dataset;
    this.saved = saved;
    this.recipients = recipients;
    this.hiders = hiders;
  }

  /** @param {ReadyDataset} dataset */
  static async open(dataset) {
    const saved = await SavedChoices.open(dataset);
    const news = await settle(saved);
    if (news) toast("warn", news);
    const draft = new Draft(dataset, saved, ...(await Promise.all([getAll("/v1/recipients"), allHiders()])));
    await draft.address(draft.saved.content);
    return draft;
  }

  /**
   * Finds the recipient and the policy as the service would.
   * @param {Pick<Choices, "recipient" | "policy">} choices
   */
  async address({ recipient: id, policy: policyId }) {
    const chosen = this.recipients.find((known) => known.id === id) ?? null;
    const bound = this.recipients.filter(({ policy }) => policy && policy === policyId);
    const recipient = (chosen && isNamed(chosen)) || bound.length !== 1 ? chosen : bound[0];
    const wanted = recipient?.policy ?? policyId;
    const found = wanted ? await getTagged(`/v1/policies/${wanted}`).catch(nullIfGone) : null;
    this.proposal = recipient && !wanted ? await proposalFor(this.dataset, recipient) : null;
    [this.recipient, this.policy, this.#policyTag] = [recipient, found?.value ?? null, found?.tag ?? ""];
    this.#merged = undefined;
  }

  /**
   * The user's own marks and settings stay, and the policy under them changes.
   * @param {Recipient} recipient
   */
  async choose(recipient) {
    if (!this.recipients.includes(recipient)) this.recipients.unshift(recipient);
    // The policy of a job that named nobody goes on, unless the recipient has its own.
    const policy = recipient.policy || this.recipient?.policy ? null : this.saved.content.policy;
    await this.address({ recipient: recipient.id, policy });
    const spec = omit(this.saved.content.spec, ["based_on"]);
    this.saved.set({ recipient: recipient.id, policy, spec, save_to_policy: null });
  }

  get policySpec() {
    return this.policy?.spec ?? {};
  }

  get bound() {
    return this.policy?.spec;
  }

  get hasLostPolicy() {
    return Boolean(this.recipient?.policy && !this.policy);
  }

  get policyReversesAll() {
    return allReversed(this.policySpec.sensitive ?? []);
  }

  get bothWays() {
    return this.saved.content.both_ways || this.policyReversesAll;
  }

  set bothWays(on) {
    const { spec } = this.saved.content;
    const sensitive = withReverses(spec.sensitive ?? [], false);
    this.saved.set({
      both_ways: on,
      spec: this.choicesFor(laidOver(this.policySpec, { ...this.proposal?.spec, ...spec, sensitive })),
    });
  }

  /** What the job will run with. */
  get spec() {
    const { content } = this.saved;
    if (this.#merged?.content !== content || this.#merged.policy !== this.policy) {
      const spec = completed(laidOver(this.policySpec, { ...this.proposal?.spec, ...content.spec }));
      if (this.bothWays) spec.sensitive = withReverses(spec.sensitive, true);
      this.#merged = { content, policy: this.policy, spec };
    }
    return this.#merged.spec;
  }

  /** What that has beyond the policy. */
  get own() {
    return changesFrom(this.spec, this.policySpec);
  }

  /** @param {Partial<Spec>} changes */
  update(changes) {
    this.saved.set({ spec: this.choicesFor({ ...this.spec, ...changes }) });
  }

  /**
   * What to save so that the draft has this spec: how it differs from the policy, or from the proposal.
   * @param {Partial<Spec>} spec
   */
  choicesFor(spec) {
    const changes = changesFrom(spec, this.policySpec);
    const { proposal } = this;
    if (!proposal) return changes;
    const whole = completed(spec);
    const overruled = PROPOSED.filter((name) => !same(whole[name], proposal.spec[name]));
    return { ...omit(changes, PROPOSED), ...pick(whole, overruled) };
  }

  /** @type {Editor["isFromPolicy"]} */
  isFromPolicy(field, entry) {
    return this.#policyEntries(field, entry).length > 0;
  }

  /**
   * @param {ListField} field
   * @param {unknown} entry
   */
  #policyEntries(field, entry) {
    /** @type {(entry: any) => string} */
    const key = field === "sensitive" ? markKey : keyOf;
    return /** @type {unknown[]} */ (this.policySpec[field] ?? []).filter(
      (other) => key(other) === key(entry),
    );
  }

  /** @type {Editor["remove"]} */
  async remove(field, entry) {
    const { policy } = this;
    const inPolicy = this.#policyEntries(field, entry);
    const rest = without(/** @type {unknown[]} */ (this.spec[field]), [entry]);
    if (policy && inPolicy.length) {
      const left = without(/** @type {unknown[]} */ (policy.spec[field] ?? []), inPolicy);
      if (field === "sensitive" && !rest.length)
        throw new Problem({
          code: "invalid_spec",
          detail: "a policy needs at least one secret, so mark another first",
        });
      const effect =
        field === "sensitive" ? "It will no longer be hidden in new rows" : "It may then be edited";
      const body = h(
        "p",
        `This is part of the policy ${policy.name}. ${effect}, in every later file for ${this.boundByPolicy}.`,
      );
      const work = () => this.replacePolicy({ ...policy.spec, [field]: left.length ? left : rest });
      if (
        !(await ask({
          title: "Take it out of the policy?",
          body,
          confirm: "Take it out",
          danger: true,
          work,
        }))
      )
        return false;
    }
    this.update({ [field]: rest });
    return true;
  }

  /** Everybody whom a change to the policy concerns, in words. */
  get boundByPolicy() {
    const others = this.recipients.filter(
      (other) => other !== this.recipient && other.policy && other.policy === this.policy?.id,
    );
    return listed([this.recipient, ...others].map(nameOf));
  }

  get maySaveToPolicy() {
    return Boolean(this.policy) || !this.recipient?.requires_approval || may("admin");
  }

  /** @param {Partial<Spec>} spec */
  async replacePolicy(spec) {
    const body = { name: this.policy?.name, spec };
    ({ value: this.policy, tag: this.#policyTag } = await put(
      `/v1/policies/${this.policy?.id}`,
      body,
      this.#policyTag,
    ));
    return this.policy;
  }

  /**
   * The body of a job.
   * @param {string} kind
   * @param {object} fields
   */
  job(kind, fields = this.own) {
    const recipient = this.recipient && isNamed(this.recipient) ? this.recipient.id : undefined;
    // The user sees the result first, and a destination may have been set since this page was opened.
    const deliver = kind === "sanitize" ? false : undefined;
    return { kind, dataset: this.dataset.id, recipient, policy: this.policy?.id, deliver, ...fields };
  }

  /** Whether the service still has what this tab shows: the same reading, recipient, policy and choices. */
  async isUpToDate() {
    /** @param {Draft} draft */
    const state = ({ recipient, policy, saved }) => [recipient, policy?.id, policy?.version, saved.content];
    const shown = state(this);
    await this.saved.save();
    if (this.saved.error) throw this.saved.error;
    const { current, attempt } = await readingsOf(this.dataset.first_reading);
    return !attempt && current.id === this.dataset.id && same(shown, state(await Draft.open(this.dataset)));
  }
}
