// Whom the secrets are hidden from. The console never lowers that without asking.

import { h } from "../kit/dom.js";
import { ask, notice, toast } from "../kit/feedback.js";
import { canUnlink } from "./hiders.js";
import { hasThresholds } from "./spec.js";

/** @import { Editor, Hider, Secrecy, Spec, UpdateSpec } from "../types.js" */

const GIVEN_UP =
  "The rules will only go under your thresholds. An analyst who asks what goes with a product will probably still find them, and products may lose sales.";

/** @type {[secrecy: Secrecy, title: string, detail: string][]} */
const CHOICES = [
  [
    "unlinked",
    "An analyst (recommended)",
    "Lines move between similar orders until your secrets look like chance. Moves keep every product's totals, but a moved line is on the wrong order and customer.",
  ],
  ["thresholds", "The thresholds only", GIVEN_UP],
];

/**
 * What the service will make of the spec.
 * @param {Spec} spec
 * @param {Hider[]} hiders
 * @returns {Secrecy}
 */
export const secrecyOf = ({ secrecy, margin, hider }, hiders) =>
  secrecy ?? (margin > 0 && canUnlink(hiders.find(({ id }) => id === hider)) ? "unlinked" : "thresholds");

/**
 * What in the spec works only under `unlinked`, if anything.
 * @param {Spec} spec
 */
export function reasonToUnlink(spec) {
  if (spec.sensitive.some((mark) => mark.products)) return "Marking a product";
  if (!hasThresholds(spec)) return "Going without thresholds";
  if (spec.orders_with) return "Sending only some orders";
  return spec.totals_by?.length ? "Keeping totals by column" : null;
}

/**
 * Resolves to whether the owner takes a hider that cannot unlink, in place of one that can.
 * @param {string} hider
 * @param {Spec} spec
 */
export async function acceptsThresholds(hider, spec) {
  const title = `${hider} cannot hide from an analyst`;
  const reason = reasonToUnlink(spec);
  if (reason) toast("warn", `${title}. ${reason} needs a method that can.`);
  return !reason && ask({ title, body: h("p", GIVEN_UP), confirm: "Use it anyway", danger: true });
}

/**
 * @param {Editor} editor
 * @param {UpdateSpec} update
 */
export function secrecyFields({ spec, hiders }, update) {
  const [current, reason] = [secrecyOf(spec, hiders), reasonToUnlink(spec)];
  /** @param {Secrecy} secrecy */
  const choose = (secrecy) => {
    const able = hiders.find(canUnlink);
    if (secrecy === "thresholds" || !able || canUnlink(hiders.find(({ id }) => id === spec.hider)))
      return update({ secrecy });
    toast("warn", `${spec.hider} cannot hide from an analyst, so the method is now ${able.id}.`);
    update({ secrecy, hider: able.id, options: {} });
  };
  const radios = CHOICES.map(([secrecy, title, detail]) => {
    const disabled = secrecy === "thresholds" && Boolean(reason);
    const checked = secrecy === current;
    return h(
      "label.choice",
      h(
        "b",
        h("input", { type: "radio", name: "secrecy", checked, disabled, onchange: () => choose(secrecy) }),
        title,
      ),
      h("small", disabled ? `${reason} works only when hiding from an analyst.` : detail),
    );
  });
  const { edits } = spec.options;
  const cannotMove = current === "unlinked" && Array.isArray(edits) && !edits.includes("move");
  return [
    h("fieldset", h("legend", "Hide the secrets from"), h("div.fields", radios)),
    cannotMove &&
      notice(
        "warn",
        "No line may move",
        h(
          "p",
          "The edits under Method leave out “move”, so sales will be lost: for a secret product, all of them.",
        ),
      ),
  ];
}
