// A file's choices become its recipient's policy only with a job that succeeds.
//
// A first policy binds nobody until then, and a stricter version is saved only then. A looser version has to
// be saved before its job is accepted, so it is taken back if the job fails.

import { may } from "../kit/account.js";
import {
  follow,
  get,
  getAll,
  getTagged,
  isActive,
  nullIfGone,
  patch,
  post,
  put,
  remove,
} from "../kit/api.js";
import { omit } from "../kit/json.js";
import { isNamed } from "../parts/recipient.js";
import { canBuildOnRelease } from "./hiders.js";
import { SavedChoices } from "./saved-choices.js";
import { changesFrom, laidOver } from "./spec.js";

/** @import { Dataset, Job, Schemas } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * Several screens may wait for one job, and its change must be made once.
 * @type {WeakMap<SavedChoices, Promise<string | null>>}
 */
const settling = new WeakMap();

/**
 * Under a policy whose method cannot build on a release, the recipient's next file would be refused.
 * @param {Draft} draft
 */
export const suitsLaterFiles = ({ hiders, spec }) =>
  hiders.some((hider) => hider.id === spec.hider && canBuildOnRelease(hider, spec.options));

/**
 * Whether the choices are to hold for later files. Unless the user says otherwise, a first policy is made.
 * @param {Draft} draft
 */
export function keepsChoices(draft) {
  const { recipient, saved } = draft;
  const isFirst = Boolean(recipient && isNamed(recipient) && !recipient.policy);
  return draft.maySaveToPolicy && suitsLaterFiles(draft) && (saved.content.save_to_policy ?? isFirst);
}

/**
 * Starts the draft's job, and notes in the draft what its end is to do to the policy.
 * @param {Draft} draft
 * @param {Schemas["PolicyChange"]["kind"] | null} kind
 */
export async function submit(draft, kind) {
  const { recipient, policy, dataset, saved } = draft;
  const spec = {
    ...laidOver(draft.policySpec, omit(draft.own, ["based_on"])),
    sensitive: draft.spec.sensitive,
  };
  const name = policy?.name ?? (recipient && isNamed(recipient) ? recipient.name : dataset.name);
  const body = draft.job("sanitize");
  let changed = null;
  if (kind === "first") changed = await post("/v1/policies", { name, spec });
  if (kind === "looser") changed = await draft.replacePolicy(spec);
  try {
    const job = await post("/v1/jobs", { ...body, policy: changed?.id ?? body.policy });
    if (kind) saved.set({ policy_change: { job: job.id, kind } });
    await saved.save();
    return job;
  } catch (error) {
    if (kind && changed) await takeBack(kind, changed.id, changed.version);
    await draft.address(saved.content);
    throw error;
  }
}

/**
 * As `settle`, if the file's draft waits for this job. It waits for the job's end, whatever screen is open.
 * @param {Job} job
 * @param {Dataset} dataset
 */
export async function settlePolicyOf(job, dataset) {
  if (job.kind !== "sanitize") return null;
  const saved = await SavedChoices.open(dataset);
  if (saved.content.policy_change?.job !== job.id) return null;
  await follow(`/v1/jobs/${job.id}`, new AbortController().signal).catch(nullIfGone);
  return settle(saved);
}

/**
 * Completes or undoes a draft's change to a policy, if its job has ended. Resolves to what the user must know.
 * @param {SavedChoices} saved
 * @returns {Promise<string | null>}
 */
export function settle(saved) {
  const work = settling.get(saved) ?? settleNow(saved).finally(() => settling.delete(saved));
  settling.set(saved, work);
  return work;
}

/** @param {SavedChoices} saved */
async function settleNow(saved) {
  const change = saved.content.policy_change;
  if (!change || !may("write")) return null;
  const job = await get(`/v1/jobs/${change.job}`).catch(nullIfGone);
  if (job && isActive(job)) return null;
  let news;
  try {
    news = job?.policy ? await conclude(change.kind, job, job.policy, saved) : null;
  } catch (error) {
    // It is left to a key that may do it, or to the tab that is doing it.
    if (["forbidden", "precondition_failed"].includes(error.code)) return null;
    throw error;
  }
  saved.set({ policy_change: null });
  await saved.save();
  return news;
}

/**
 * @param {Schemas["PolicyChange"]["kind"]} kind
 * @param {Job} job
 * @param {string} policy
 * @param {SavedChoices} saved
 */
async function conclude(kind, job, policy, saved) {
  if (job.status !== "succeeded")
    return (await takeBack(kind, policy, job.policy_version))
      ? "No copy was made, so these choices were not kept for later files."
      : "No copy was made, and the policy has been changed since you loosened it. Check it.";
  if (!(await complete(kind, job, saved)))
    return "The policy was changed meanwhile, so this file's choices were not kept for later files.";
  saved.set({ save_to_policy: null });
  return null;
}

/**
 * Resolves to whether the job's choices are now the policy.
 * @param {Schemas["PolicyChange"]["kind"]} kind
 * @param {Job} job
 * @param {SavedChoices} saved
 */
async function complete(kind, job, saved) {
  const path = /** @type {const} */ (`/v1/policies/${job.policy}`);
  const stored = await getTagged(path).catch(nullIfGone);
  if (stored?.value.version !== job.policy_version) return false;
  const spec = omit(job.spec, stored.value.spec.based_on === false ? [] : ["based_on"]);
  if (kind === "stricter") await put(path, { name: stored.value.name, spec }, stored.tag);
  const { value: recipient, tag } = await getTagged(`/v1/recipients/${job.recipient}`);
  // The unnamed recipient gets the API's jobs too, which no policy may bind unasked.
  if (isNamed(recipient) && recipient.policy !== job.policy) {
    if (recipient.policy) return false;
    await patch(`/v1/recipients/${recipient.id}`, { policy: job.policy }, tag);
  }
  // What the policy now holds is no longer this file's own, unless the file is by now for somebody else.
  if ([null, recipient.id].includes(saved.content.recipient))
    saved.set({
      policy: isNamed(recipient) ? null : job.policy,
      spec: changesFrom(laidOver(spec, saved.content.spec), spec),
    });
  return true;
}

/**
 * Resolves to whether the policies are as they were before the change.
 * @param {Schemas["PolicyChange"]["kind"]} kind
 * @param {string} id
 * @param {number | null} version The one that the job was to run under.
 */
async function takeBack(kind, id, version) {
  const path = /** @type {const} */ (`/v1/policies/${id}`);
  const stored = await getTagged(path).catch(nullIfGone);
  if (!stored || kind === "stricter") return true;
  if (stored.value.version !== version) return kind === "first";
  if (kind === "looser") {
    const [, before] = await getAll(`${path}/versions`);
    await put(path, { name: stored.value.name, spec: before.spec }, stored.tag);
  } else if (may("delete") && (await getAll("/v1/recipients")).every(({ policy }) => policy !== id)) {
    await remove(path);
  }
  return true;
}
