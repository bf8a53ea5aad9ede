// What each hiding method can do, and what it costs besides damage.

/** @import { Hider, Spec } from "../types.js" */

const INVENTING = ["add", "replace", "rebuild"];

/** @param {Hider | undefined} hider */
export const canUnlink = (hider) => Boolean(hider?.honours.includes("unlinked"));

/** @type {(hider: Hider, options?: Spec["options"]) => string[]} */
export const editsOf = (hider, options) => (Array.isArray(options?.edits) ? options.edits : hider.edits);

/** @type {(hider: Hider, options?: Spec["options"]) => boolean} */
const inventsData = (hider, options) => editsOf(hider, options).some((edit) => INVENTING.includes(edit));

/** @type {(hider: Hider, options?: Spec["options"]) => boolean} */
export const canBuildOnRelease = (hider, options) =>
  hider.honours.includes("based_on") && !inventsData(hider, options);

/**
 * What makes a method's copy worse than its figures say.
 * @param {Hider} hider
 * @param {Spec["options"]} [options]
 */
export const cautionsOf = (hider, options) => [
  ...(inventsData(hider, options) ? ["Invents sales"] : []),
  ...(hider.edits_show ? ["The recipient sees the edits"] : []),
];

/**
 * Whether the method accepts all that the spec asks for, apart from its secrecy.
 * @param {Hider} hider
 * @param {Spec} spec
 * @param {boolean} buildsOnRelease
 */
export function canRun(hider, spec, buildsOnRelease) {
  const asked = {
    based_on: buildsOnRelease,
    protect: spec.protect.length > 0,
    views: spec.views.length > 0,
    max_edits: spec.max_edits !== null,
    max_item_loss: spec.max_item_loss !== null,
  };
  const honoured = /** @type {string[]} */ (hider.honours);
  const isHonoured = Object.entries(asked).every(
    ([feature, isAsked]) => !isAsked || honoured.includes(feature),
  );
  return isHonoured && !((asked.based_on || asked.views) && inventsData(hider));
}
