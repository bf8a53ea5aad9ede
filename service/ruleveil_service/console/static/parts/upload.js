import { me } from "../kit/account.js";
import { post, Problem } from "../kit/api.js";
import { button, link } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { failure, showError, toast } from "../kit/feedback.js";
import { number } from "../kit/format.js";
import { parameterSchema } from "../kit/schema.js";
import { stepPath } from "../reading/readings.js";
import { keptInView, reportInTray } from "./upload-tray.js";

/** @import { Dataset, Query, RequestOptions } from "../types.js" */

/**
 * @template {"/v1/datasets" | "/v1/catalogues"} Path
 * @param {Path} path
 * @param {File} file
 * @param {RequestOptions & { query?: Query }} [options]
 */
export async function upload(path, file, options) {
  // Browsers report a refusal in mid-upload as a lost connection.
  const limit = me().limits.upload_bytes;
  if (file.size > limit) {
    const detail = `the file is over this service's limit of ${number(limit / 2 ** 20)} MB`;
    throw new Problem({ code: "too_large", detail });
  }
  const { maxLength = Infinity } = parameterSchema("post", path, "name");
  return post(path, file, { ...options, query: { ...options?.query, name: file.name.slice(-maxLength) } });
}

/**
 * @param {string} label
 * @param {(files: File[]) => unknown} onChosen
 */
export function fileButton(label, onChosen, style = "") {
  const chooser = h("input", { type: "file", hidden: true });
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = "";
    Promise.resolve(onChosen(files)).catch(showError);
  };
  return [button(label, () => chooser.click(), style), chooser];
}

/**
 * Uploads a file, and opens it unless the user has left the screen.
 * @param {string} title
 * @param {AbortSignal} signal
 * @param {(dataset: Dataset) => unknown} [onUploaded] Called before that, in either case.
 */
export function dropZone(title, signal, onUploaded) {
  const invitation = [
    h("h2", title),
    h("p.muted", "Order lines, baskets or a table, as CSV, Excel, JSON, Parquet or text."),
    fileButton("Choose a file", send, ".primary"),
  ];
  const zone = h("section.drop.empty", invitation);
  let isBusy = false;

  /** @param {File[]} files */
  async function send([file, ...others]) {
    if (!file) return;
    if (others.length || isBusy) return toast("warn", "Add one file at a time.");
    const [bar, stop] = [h("progress", { "aria-label": "Upload" }), new AbortController()];
    const progress = [h("h2", `Uploading ${file.name}…`), bar, button("Cancel", () => stop.abort())];
    fill(zone, progress);
    /** @param {number} share */
    const onUpload = (share) => (bar.value = share);
    isBusy = true;
    try {
      const dataset = await keptInView(signal, progress, () =>
        upload("/v1/datasets", file, { signal: stop.signal, onUpload }),
      );
      await onUploaded?.(dataset);
      if (signal.aborted) reportInTray("good", link(dataset.name, stepPath(dataset)), " has arrived.");
      else go(stepPath(dataset));
    } catch (error) {
      const canRetry = error instanceof Problem && !["too_large", "unauthorized"].includes(error.code);
      fill(zone, invitation, canRetry && failure(error, () => send([file])));
      if (signal.aborted && error instanceof Problem)
        reportInTray("bad", `${file.name} did not arrive. ${error.message}`);
      else if (!canRetry) showError(error);
    } finally {
      isBusy = false;
    }
  }

  // The whole window takes the drop: a near miss would make the browser open the file.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    /** @param {DragEvent} event */
    const onDrag = (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") send([...(event.dataTransfer?.files ?? [])]);
    };
    addEventListener(type, onDrag, { signal });
  }
  return zone;
}
