import { heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { moment, number, thresholdsInWords } from "../kit/format.js";
import { listing } from "../kit/listing.js";
import { describeMark } from "../parts/marks.js";
import { showNames } from "../parts/product-names.js";

/** @import { Context } from "../types.js" */

const LISTED = 3;

/** @param {Context} context */
export async function policiesScreen({ view, signal }) {
  const policies = await listing({
    path: "/v1/policies",
    columns: {
      Policy: ({ name, spec }) => [
        h("b", name),
        h("small", thresholdsInWords(spec)),
        spec.secrecy === "thresholds" && h("small", "Hides from the thresholds only"),
      ],
      Secret: ({ spec: { sensitive } }) => [
        sensitive.slice(0, LISTED).map((mark) => h("p", describeMark(mark))),
        sensitive.length > LISTED && h("small", `and ${number(sensitive.length - LISTED)} more`),
      ],
      Saved: (policy) => h("span.muted", moment(policy.created_at)),
    },
    deletion: ({ name }) => ({
      name,
      warning:
        "The releases made under it remain. A recipient that has this policy gets no more files until you give it another.",
    }),
    whenEmpty: empty(
      "No policies yet",
      "Once you have marked the secrets in a file, choose “Save as a policy”.",
      link("Go to your files", "/", ".button"),
    ),
  });
  showNames(policies, signal);
  fill(
    view,
    heading(
      "Policies",
      "Saved thresholds, marks and settings. To use one, open a file and pick it at the Thresholds step.",
    ),
    policies,
  );
}
