// Starting a comparison, of only those methods whose copy could be sent.

import { post } from "../kit/api.js";
import { checks } from "../kit/controls.js";
import { go, h } from "../kit/dom.js";
import { ask } from "../kit/feedback.js";
import { omit } from "../kit/json.js";
import { canRun, canUnlink, cautionsOf, editsOf } from "../spec/hiders.js";
import { reasonToUnlink, secrecyOf } from "../spec/secrecy.js";
import { completed } from "../spec/spec.js";
import { isStillAsShown } from "./start.js";

/** @import { Draft } from "../spec/draft.js" */

/**
 * @param {Draft} draft
 * @param {boolean} buildsOnRelease
 */
function mustUnlink({ spec, policy, policySpec, hiders }, buildsOnRelease) {
  const isBound = buildsOnRelease || (policy && secrecyOf(completed(policySpec), hiders) === "unlinked");
  return secrecyOf(spec, hiders) === "unlinked" && Boolean(isBound || reasonToUnlink(spec) || !spec.margin);
}

/**
 * @param {Draft} draft
 * @param {boolean} buildsOnRelease
 */
export function comparableHiders(draft, buildsOnRelease) {
  const { hider, options } = completed(draft.policySpec);
  const agreed = draft.policy && draft.hiders.find(({ id }) => id === hider);
  return draft.hiders.filter(
    (other) =>
      !other.same_as &&
      canRun(other, draft.spec, buildsOnRelease) &&
      (canUnlink(other) || !mustUnlink(draft, buildsOnRelease)) &&
      (!agreed ||
        other === agreed ||
        editsOf(other).every((edit) => editsOf(agreed, options).includes(edit))),
  );
}

/**
 * @param {Draft} draft
 * @param {boolean} buildsOnRelease
 */
export async function compare(draft, buildsOnRelease) {
  const { hider, options } = draft.spec;
  /** @type {string[]} */
  let chosen = [];
  /** @type {[string, string, string][]} */
  const choices = comparableHiders(draft, buildsOnRelease).map((known) => [
    known.id,
    known.id,
    [...cautionsOf(known).map((caution) => `${caution}.`), known.summary].join(" "),
  ]);
  const body = [
    h(
      "p.muted",
      "Each method is tried on your data and ranked by what an analyst still finds, then by the damage that it does. No file is released.",
    ),
    h(
      "details",
      h("summary", "Choose them, in place of a quick shortlist"),
      checks(choices, chosen, (ids) => (chosen = ids)),
    ),
  ];
  if (!(await ask({ title: "Compare methods", body, confirm: "Compare" })) || !(await isStillAsShown(draft)))
    return;
  const secrecy = secrecyOf(draft.spec, draft.hiders);
  const isTried = chosen.length
    ? chosen.includes(hider)
    : draft.hiders.some((known) => known.default && known.id === hider);
  const fields = {
    ...omit(draft.own, ["hider"]),
    // Left open, the secrecy is the best that each hider can give, so those that cannot unlink take part.
    secrecy: secrecy === "unlinked" && !mustUnlink(draft, buildsOnRelease) ? null : secrecy,
    hiders: chosen,
    options: isTried ? { [hider]: options } : {},
  };
  go(`/jobs/${(await post("/v1/jobs", draft.job("compare", fields))).id}`);
}
