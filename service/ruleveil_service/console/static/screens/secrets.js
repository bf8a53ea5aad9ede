// What the recipient must not learn: whole products here, and single rules one screen on.

import { heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { thresholdsInWords } from "../kit/format.js";
import { nameOf } from "../parts/recipient.js";
import { stepPath } from "../reading/readings.js";
import { discoveryCard } from "../secrets/discovery.js";
import { describingColumns, productsByColumn, productSearch } from "../secrets/mark-forms.js";
import { markedSoFar, marksFooter } from "../secrets/mark-list.js";
import { Marks } from "../secrets/marks.js";
import { partnersCard } from "../secrets/partners.js";
import { hasThresholds } from "../spec/spec.js";

/** @import { Mark, StepContext } from "../types.js" */

/** @param {StepContext} context */
export async function secretsScreen(context) {
  const { view, dataset, draft } = context;
  const columns = await describingColumns(context);
  const marks = new Marks(context, false);
  /** @param {Mark} mark */
  const add = (mark) => marks.add(mark);
  const toRules = hasThresholds(draft.spec)
    ? [
        link("Browse the rules", stepPath(dataset, "/rules"), ".button"),
        link(thresholdsInWords(draft.spec), stepPath(dataset, "/thresholds")),
      ]
    : link("Pick single rules", stepPath(dataset, "/thresholds"), ".button");
  const rules = h(
    "section.card",
    h("h2", "Single rules"),
    h("p.muted", "To hide only one link, such as nappies → coffee, pick it from the rules in this file."),
    h("div.row", toRules),
  );
  const products = h(
    "section.card",
    h("h2", "Products"),
    productSearch(context, columns, add),
    productsByColumn(columns, add),
    markedSoFar(context, marks, "Nothing yet. Mark a finding, or search for a product."),
  );
  fill(
    view,
    heading(
      `What must ${draft.recipient ? nameOf(draft.recipient) : "the recipient"} not learn?`,
      "Mark a product, and an analyst cannot tell from the copy what is bought with it. Its sales stay exact.",
    ),
    await discoveryCard(context, marks),
    h("div.columns.even", h("div.stack", products, rules), partnersCard(marks)),
    marksFooter(context, marks),
  );
}
