import { get, post, Problem } from "../kit/api.js";
import { button, heading, link } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { empty, showError, toast } from "../kit/feedback.js";
import { moment, number, plural } from "../kit/format.js";
import { listing } from "../kit/listing.js";
import { parameterSchema } from "../kit/schema.js";
import { forget } from "../kit/session.js";
import { stepPath } from "../parts/steps.js";

/** @import { Context, Dataset } from "../types.js" */

/** @param {Context} context */
export async function filesScreen({ view, signal }) {
  const files = await listing({
    path: "/v1/datasets",
    columns: {
      File: (dataset) => link(dataset.name, stepPath(dataset)),
      Contents: contents,
      Added: (dataset) => h("span.muted", moment(dataset.created_at)),
    },
    deletion: ({ name }) => ({
      name,
      warning:
        "The file is erased with its rules, results, reports and links. A copy of what was released from it stays with its recipient. This cannot be undone.",
    }),
    onDeleted: (dataset) => forget(dataset.id),
    whenEmpty: empty(
      "No files yet",
      "Add a file, tick the buying patterns that are secret, and download a copy in which they cannot be found.",
    ),
  });
  fill(
    view,
    heading("Files", "Start with the transactions that you want to share."),
    dropZone(signal),
    files,
  );
}

/** @param {Dataset} dataset */
function contents(dataset) {
  if (dataset.status === "ready")
    return `${plural(dataset.transactions ?? 0, "transaction")}, ${plural(dataset.items ?? 0, "item")}`;
  return dataset.status === "failed"
    ? h("span.badge.warn", "Needs your help")
    : h("span.badge", "Being read");
}

/**
 * Browsers report a refusal in mid-upload as a lost connection.
 * @param {File} file
 */
async function checkSize(file) {
  const limit = (await get("/v1/me")).limits.upload_bytes;
  if (file.size <= limit) return;
  throw new Problem({
    code: "too_large",
    detail: `the file is over this service's limit of ${number(limit / 2 ** 20)} MB`,
  });
}

/** @param {AbortSignal} signal */
function dropZone(signal) {
  /** @type {HTMLInputElement} */
  const chooser = h("input", { type: "file", hidden: true, onchange: () => upload(chooser.files) });
  const invitation = [
    h("h2", "Drop a file here"),
    h("p.muted", "Order lines, baskets or a table, as CSV, Excel, JSON, Parquet or text."),
    button("Choose a file", () => chooser.click(), ".primary"),
    chooser,
  ];
  const zone = h("section.drop.empty", invitation);

  /** @param {FileList | null | undefined} files */
  async function upload(files) {
    const [file, ...others] = files ?? [];
    if (!file || !chooser.isConnected) return;
    if (others.length) return toast("warn", "Add one file at a time.");
    const bar = h("progress", { "aria-label": "Upload" });
    const stop = new AbortController();
    fill(
      zone,
      h("h2", `Uploading ${file.name}…`),
      bar,
      button("Cancel", () => stop.abort()),
    );
    try {
      await checkSize(file);
      const { maxLength = Infinity } = parameterSchema("post", "/v1/datasets", "name");
      /** @param {number} share */
      const onUpload = (share) => (bar.value = share);
      const dataset = await post("/v1/datasets", file, {
        query: { name: file.name.slice(-maxLength) },
        signal: stop.signal,
        onUpload,
      });
      if (!signal.aborted) go(stepPath(dataset));
    } catch (error) {
      chooser.value = "";
      fill(zone, invitation);
      showError(error);
    }
  }

  // The whole window takes the drop: a near miss would make the browser open the file.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    /** @param {DragEvent} event */
    const onDrag = (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") upload(event.dataTransfer?.files);
    };
    addEventListener(type, onDrag, { signal });
  }
  return zone;
}
