import { badge, heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { moment, plural } from "../kit/format.js";
import { listing } from "../kit/listing.js";
import { catalogueCard } from "../parts/catalogue.js";
import { dropZone } from "../parts/upload.js";
import { eraseFile, stepPath } from "../reading/readings.js";

/** @import { Context, Dataset } from "../types.js" */

/** @param {Context} context */
export async function filesScreen(context) {
  const { view, signal } = context;
  const files = listing({
    path: "/v1/datasets",
    query: { current: true },
    signal,
    columns: {
      File: (dataset) => link(dataset.name, stepPath(dataset)),
      Contents: contents,
      Added: (dataset) => h("span.muted", moment(dataset.created_at)),
    },
    deletion: ({ name }) => ({
      name,
      warning:
        "The file is erased with its marks, rules, results, reports and download URLs. A copy of what was released from it stays with its recipient. This cannot be undone.",
    }),
    erase: eraseFile,
    whenEmpty: empty(
      "No files yet",
      "Add a file, say who gets it and what they must not learn, and download a copy that keeps that from them.",
    ),
  });
  fill(
    view,
    heading("Files", "Start with the transactions that you want to share."),
    dropZone("Drop a file here", signal),
    await Promise.all([files, catalogueCard(context)]),
  );
}

/** @param {Dataset} dataset */
function contents({ status, transactions, items }) {
  if (status === "ready") return `${plural(transactions ?? 0, "transaction")}, ${plural(items ?? 0, "item")}`;
  return status === "failed" ? badge("warn", "Needs your help") : badge("", "Being read");
}
