// The product catalogue: a table that gives item codes their names, brands and categories.

import { follow, get, isActive, Problem, remove } from "../kit/api.js";
import { button, field, input, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { ask, notice, showError, waiting } from "../kit/feedback.js";
import { inPlainWords, listed, plural } from "../kit/format.js";
import { catalogueInUse } from "./product-names.js";
import { keptInView, reportInTray } from "./upload-tray.js";
import { fileButton, upload } from "./upload.js";

/** @import { Context, Query } from "../types.js" */

/** @param {Context} context */
export async function catalogueCard({ signal, reload }) {
  const [catalogue, progress] = [await catalogueInUse(signal), h("div")];
  const [newest] = (await get("/v1/catalogues", { limit: 1 }, { signal })).data;

  /**
   * @param {File} file
   * @param {Query} query
   */
  async function read(file, query) {
    const { id, error } = await keptInView(signal, waiting(`Reading ${file.name}…`), async () => {
      const { id } = await upload("/v1/catalogues", file, { query });
      return follow(`/v1/catalogues/${id}`, new AbortController().signal);
    });
    if (signal.aborted && error) throw new Problem(error);
    // Any other failure stays, so that no job goes on with the catalogue before it.
    if (error?.code !== "ambiguous_file") return;
    await remove(`/v1/catalogues/${id}`);
    throw new Problem(error);
  }

  /** @param {File[]} files */
  async function add([file]) {
    if (!file) return;
    fill(progress, waiting(`Reading ${file.name}…`));
    try {
      await read(file, {});
      if (signal.aborted) return reportInTray("good", `${file.name} is now the product catalogue.`);
    } catch (error) {
      if (signal.aborted && error instanceof Problem)
        return reportInTray(
          "bad",
          link(`The catalogue ${file.name}`, "/"),
          ` could not be read. ${error.message}`,
        );
      if (error.code !== "ambiguous_file") throw error;
      const [column, sheet] = [input(""), input("")];
      const body = [
        h("p", error.message),
        field("Column of item codes", column),
        field("Worksheet, if any", sheet),
      ];
      const work = () => read(file, { item: column.value || null, sheet: sheet.value || null });
      if (!(await ask({ title: "How should the catalogue be read?", body, confirm: "Read it", work })))
        return;
    } finally {
      fill(progress);
    }
    reload();
  }

  async function erase() {
    const body = h("p", "New jobs then use the catalogue before it, if there is one.");
    const work = () => remove(`/v1/catalogues/${catalogue?.id}`);
    if (await ask({ title: "Delete the catalogue?", body, confirm: "Delete", danger: true, work })) reload();
  }

  if (newest && isActive(newest)) {
    fill(progress, waiting(`Reading ${newest.name}…`));
    follow(`/v1/catalogues/${newest.id}`, signal).then(reload, showError);
  }
  const failure =
    newest?.error &&
    notice(
      "bad",
      `${newest.name} could not be read`,
      h("p", inPlainWords(newest.error.detail)),
      h("p", "Jobs whose secrets need a catalogue fail until you add another, or delete this one."),
      button(`Delete ${newest.name}`, () => remove(`/v1/catalogues/${newest.id}`).then(reload)),
    );
  const { summary } = catalogue ?? {};
  const about = summary
    ? `${catalogue?.name} describes ${plural(summary.products, "product")} by ${listed(summary.columns)}. Its codes are in ${summary.reading.item}.`
    : "If your files hold only codes, add a table with a row for each product. You can then pick secrets by name, brand or category. Nothing from it is sent.";
  const actions = [
    fileButton(catalogue ? "Replace the catalogue" : "Add a catalogue", add),
    catalogue && button("Delete the catalogue", erase, ".quiet"),
  ];
  return h(
    "section.card",
    h("h2", "Product catalogue"),
    h("p.muted", about),
    failure,
    h("div.row", actions),
    progress,
  );
}
