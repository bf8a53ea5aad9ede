import { getAll } from "../kit/api.js";
import { heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { listed, moment } from "../kit/format.js";
import { lateCell, listing } from "../kit/listing.js";
import { lastFileUnder, showNames } from "../parts/product-names.js";
import { nameOf } from "../parts/recipient.js";
import { marksInBrief } from "../spec/words.js";

/** @import { Context, Policy } from "../types.js" */

/** @param {Context} context */
export async function policiesScreen({ view, signal }) {
  const recipients = await getAll("/v1/recipients", {}, { signal });
  /** @param {Policy} policy */
  const bound = ({ id }) => listed(recipients.filter(({ policy }) => policy === id).map(nameOf));
  const policies = await listing({
    path: "/v1/policies",
    signal,
    columns: {
      Policy: ({ id, name, spec }) => [
        link(name, `/policies/${id}`),
        spec.secrecy === "thresholds" && h("small", "Hides from the thresholds only"),
      ],
      Secret: ({ id, spec }) =>
        lateCell(signal, async () =>
          showNames(h("div", marksInBrief(spec)), signal, await lastFileUnder(id, signal)),
        ),
      For: (policy) => bound(policy) || h("span.muted", "Nobody"),
      Version: ({ version, updated_at }) => [version, h("small", moment(updated_at))],
    },
    deletion: (policy) => ({
      name: policy.name,
      warning: `The releases made under it remain.${bound(policy) && ` No file can be made for ${bound(policy)} until you give them another.`}`,
    }),
    whenEmpty: empty(
      "No policies yet",
      "The secrets that you choose for a recipient's first file become their policy.",
      link("Go to your files", "/", ".button"),
    ),
  });
  fill(
    view,
    heading(
      "Policies",
      "A policy is what a recipient must not learn, and how that is hidden. It applies to each of their files.",
    ),
    policies,
  );
}
