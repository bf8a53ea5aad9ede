// What the recipient is told about a file, so that its owner can read that before it goes.

import { download, get } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { listed } from "../kit/format.js";

/** @import { Job, Tone } from "../types.js" */

/**
 * Null for a job that has no note.
 * @param {Job} job
 */
export async function dataNoteCard({ links: { note: path } }) {
  if (!path) return null;
  const { summary, exact, approximate, unreliable, changed_products } = await get(path);
  /** @type {(tone: Tone, title: string, sentences: string[]) => HTMLElement | false} */
  const advice = (tone, title, sentences) =>
    sentences.length > 0 &&
    h(
      `div.notice.${tone}`,
      h("h3", title),
      h(
        "ul",
        sentences.map((sentence) => h("li", sentence)),
      ),
    );
  const save = () => download(path, { name: "data-note.html", accept: "text/html" });
  return h(
    "section.card.actions.data-note",
    { "aria-label": "Data note" },
    h("div.row.apart", h("h2", "The data note, for the recipient"), button("Save the data note", save)),
    h("p", summary),
    h(
      "div.fields",
      advice("good", "Exact", exact),
      advice("warn", "Approximate", approximate),
      advice("bad", "Do not trust", unreliable),
    ),
    !!changed_products?.length &&
      h("p", `It names the products that were changed: ${listed(changed_products)}.`),
  );
}
