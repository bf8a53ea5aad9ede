// From a draft to a job, and from an earlier job back to the draft.

import { getAll, nullIfGone, Problem } from "../kit/api.js";
import { check } from "../kit/controls.js";
import { go, h } from "../kit/dom.js";
import { ask, toast } from "../kit/feedback.js";
import { omit, pick, same } from "../kit/json.js";
import { showNames } from "../parts/product-names.js";
import { nameOf } from "../parts/recipient.js";
import { isReady, readingsOf, stepPath } from "../reading/readings.js";
import { Draft } from "../spec/draft.js";
import { submit, suitsLaterFiles } from "../spec/policy-change.js";
import { hasUnsavedChanges } from "../spec/policy-edit.js";
import { CHANGED_ELSEWHERE } from "../spec/saved-choices.js";
import { allReversed, changesFrom, completed, laidOver, NO_THRESHOLDS, THRESHOLDS } from "../spec/spec.js";
import { differences } from "../spec/words.js";

/** @import { Choices, Dataset, Job, Policy, Spec } from "../types.js" */

/** The service has no code of its own for this refusal. */
const LOOSENS_POLICY = /^a job may tighten its policy/;

/**
 * What the draft would change in its policy. Null if nothing.
 * @param {Draft} draft
 */
export function policyChanges(draft) {
  const before = completed(draft.policySpec);
  return differences(before, { ...draft.spec, based_on: before.based_on }, draft.hiders, [
    "In the policy",
    "For this file",
  ]);
}

/**
 * For a dialog, which belongs to no screen.
 * @param {HTMLElement | null} table
 * @param {Draft} draft
 */
const withNames = (table, { dataset }) => table && showNames(table, new AbortController().signal, dataset);

/**
 * The box that says whether a choice is to hold for later files too.
 * @param {Draft} draft
 * @param {(checked: boolean) => unknown} onChange
 * @param {boolean} checked
 */
export function keepForLater(draft, checked, onChange) {
  if (!draft.maySaveToPolicy)
    return h(
      "small",
      "These choices hold for this file only: giving this recipient a policy takes an administrator's key.",
    );
  if (!suitsLaterFiles(draft))
    return h("small", `These choices hold for this file only: ${cannotBuild(draft)}.`);
  const hint = draft.policy
    ? `Once the copy is made, they become version ${draft.policy.version + 1} of the policy ${draft.policy.name}.`
    : "Once the copy is made, they become a policy, so that the next file needs no choices.";
  return check(`Keep these choices for later files to ${draft.boundByPolicy}`, checked, onChange, hint);
}

/** @param {Draft} draft */
const cannotBuild = ({ spec }) =>
  `the method ${spec.hider} cannot build on an earlier release, so no later file could be made with it`;

/**
 * Resolves to whether the job may be made from what this tab shows. If not, the user is shown what is new.
 * @param {Draft} draft
 */
export async function isStillAsShown(draft) {
  if (await draft.isUpToDate()) return true;
  draft.saved.dispatchEvent(new Event("elsewhere"));
  toast("warn", CHANGED_ELSEWHERE);
  return false;
}

/**
 * The browser's Back button can leave a policy's page with a new secret that is not saved.
 * @param {Policy} policy
 */
async function offerToSettle({ id, name }) {
  const body = h(
    "p",
    `You changed the policy ${name} and did not save it, so this file would be made without those changes. Save them, or discard them.`,
  );
  if (await ask({ title: "The policy has unsaved changes", body, confirm: "Open the policy" }))
    go(`/policies/${id}`);
}

/**
 * Starts the job that hides the draft's secrets, and shows it.
 * @param {Draft} draft
 * @param {boolean} savesPolicy
 */
export async function hide(draft, savesPolicy) {
  if (!draft.recipient) return go(stepPath(draft.dataset));
  if (draft.policy && hasUnsavedChanges(draft.policy)) return offerToSettle(draft.policy);
  if (!(await isStillAsShown(draft))) return;
  /** @param {Parameters<typeof submit>[1]} change */
  const start = async (change) => go(`/jobs/${(await submit(draft, change)).id}`);
  try {
    await start(savesPolicy && suitsLaterFiles(draft) ? (draft.policy ? "stricter" : "first") : null);
  } catch (error) {
    if (!LOOSENS_POLICY.test(error.detail)) throw error;
    if (!suitsLaterFiles(draft)) {
      const detail = `this is looser than the policy, and cannot become the policy: ${cannotBuild(draft)}`;
      throw new Problem({ code: error.code, detail });
    }
    if (savesPolicy) return start("looser");
    const body = [
      h(
        "p",
        `One file can be stricter than its policy, but not looser. To go on, change the policy for every later file to ${draft.boundByPolicy}. If no copy can be made, the change is taken back.`,
      ),
      withNames(policyChanges(draft), draft),
    ];
    const work = () => start("looser");
    await ask({ title: "Loosen the policy?", body, confirm: "Change the policy", danger: true, work });
  }
}

/**
 * What was chosen for a job over the policy as it then was, so that a newer version applies in full.
 * @param {Job} job
 * @param {Draft} draft
 * @returns {Promise<Pick<Choices, "recipient" | "policy" | "spec" | "both_ways">>}
 */
async function choicesOf(job, { saved: { content }, own }) {
  if (job.kind === "mine")
    return { ...content, spec: { ...own, ...NO_THRESHOLDS, ...pick(job.spec, THRESHOLDS) } };
  const versions = job.policy ? await getAll(`/v1/policies/${job.policy}/versions`).catch(nullIfGone) : null;
  const base = versions?.find(({ version }) => version === job.policy_version)?.spec ?? {};
  const isComparison = job.kind === "compare";
  // A comparison leaves the method open.
  const method = isComparison ? pick({ ...base, ...own }, ["hider", "options", "secrecy"]) : {};
  const spec = changesFrom(
    { ...omit(job.spec, ["hiders", ...(isComparison ? ["options"] : [])]), ...method },
    base,
  );
  const address =
    job.recipient || job.policy ? { recipient: job.recipient, policy: versions && job.policy } : content;
  return { ...pick(address, ["recipient", "policy"]), spec, both_ways: allReversed(spec.sensitive ?? []) };
}

/**
 * Makes a job's choices the draft's. Marks made since then stay, and the user is asked before a setting is lost.
 * @param {Job} job
 * @param {Dataset} dataset
 * @returns {Promise<Draft | null>}
 */
export async function resume(job, dataset) {
  const { current, attempt } = await readingsOf(dataset.first_reading);
  if (attempt || !isReady(current)) return go(stepPath(dataset)) ?? null;
  const draft = await Draft.open(current);
  const [wanted, before] = [
    await choicesOf(job, draft),
    { spec: draft.spec, own: draft.own, recipient: draft.recipient },
  ];
  await draft.address(wanted);
  const ofJob = completed(laidOver(draft.policySpec, wanted.spec));
  const after = completed(laidOver(ofJob, pick(before.own, ["sensitive", "protect"])));
  const names = /** @type {(keyof Spec)[]} */ (Object.keys(omit(before.own, ["sensitive", "protect"])));
  const isOtherRecipient = before.recipient && before.recipient.id !== draft.recipient?.id;
  const losesSetting = differences(
    completed(pick(before.spec, names)),
    completed(pick(after, names)),
    draft.hiders,
    ["", ""],
  );
  if (isOtherRecipient || losesSetting || !same(changesFrom(after, ofJob), {})) {
    const body = [
      h(
        "p",
        "You have made other choices for this file since. Going on takes the settings of this earlier work, and keeps the marks of both.",
      ),
      isOtherRecipient &&
        h(
          "p",
          "The file will be for ",
          h("b", nameOf(draft.recipient)),
          `, and not ${nameOf(before.recipient)}.`,
        ),
      withNames(
        differences(before.spec, ofJob, draft.hiders, ["Your latest choices", "This earlier work"]),
        draft,
      ),
    ];
    if (!(await ask({ title: "Go back to these settings?", body, confirm: "Go on" }))) return null;
  }
  const policy = draft.recipient?.policy ? null : (draft.policy?.id ?? null);
  const both_ways = wanted.both_ways || draft.saved.content.both_ways;
  draft.saved.set({
    recipient: draft.recipient?.id ?? null,
    policy,
    spec: draft.choicesFor(after),
    both_ways,
  });
  return draft;
}
