// What the recipient would learn from the file as it is, ranked, with a way to mark each finding.

import { badge, button, described } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { latestOnly, waiting } from "../kit/feedback.js";
import { decimal, listed, number, plural } from "../kit/format.js";
import { keyOf, same } from "../kit/json.js";
import { recall, store } from "../kit/session.js";
import { productColumns, selectorPicker } from "../parts/selector-picker.js";
import { discover, isRefusal } from "../spec/forecast.js";
import { markKey } from "../spec/spec.js";

/** @import { Child, Schemas, Selector, Spec, StepContext } from "../types.js" */
/** @import { Marks } from "./marks.js" */
/** @typedef {Schemas["GroupLink"]} GroupLink */

const SHOWN_FIRST = 6;
const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).format;

/**
 * @param {StepContext} context
 * @param {Marks} marks
 */
export async function discoveryCard(context, marks) {
  const { signal, draft } = context;
  const memory = `products.${draft.recipient?.id ?? draft.dataset.first_reading}`;
  /** @type {Selector | null} */
  let products = recall(memory) ?? theirProducts(draft.spec);
  const answer = h("div.stack");
  const trouble = h("div");
  /** @type {Schemas["Discovery"] | null} */
  let found = null;
  /** The marks that `found` was judged against. */
  let judged = marks.all;
  /** @type {(() => void)[]} */
  let refreshers = [];

  const search = latestOnly({ signal, trouble }, async (signal) => {
    const asked = marks.all;
    if (!found) fill(answer, waiting("Looking for what goes with what…"));
    try {
      const fresh = await discover(draft, { ...marks.toCheck(), products }, signal);
      const isSameList = found && same(linksOf(found).map(identity), linksOf(fresh).map(identity));
      found = fresh;
      judged = asked;
      if (isSameList) refresh();
      else draw(fresh);
    } catch (error) {
      signal.throwIfAborted();
      found = null;
      fill(answer, isRefusal(error) && h("p.error", { role: "alert" }, causeOf(error.message)));
      if (!isRefusal(error)) throw error;
    }
  });

  const refresh = () => refreshers.forEach((each) => each());

  /** @param {GroupLink} link */
  function markButton(link) {
    const { mark } = link;
    const own = () => marks.all.find((other) => markKey(other) === markKey(mark));
    const toggle = () => {
      const marked = own();
      // The check that follows takes a while, and the button need not wait for it.
      if (!marked)
        marks.add(mark).catch((error) => fill(trouble, h("p.error", { role: "alert" }, error.message)));
      return marked && marks.remove(marked);
    };
    const control = button("", toggle);
    const state = h("span");
    const update = () => {
      const latest = found && linksOf(found).find((other) => identity(other) === identity(link));
      const hidden = same(judged, marks.all) && latest?.hidden;
      control.textContent = own() ? "Unmark" : "Mark";
      control.ariaLabel = `${control.textContent} ${link.partner.name}`;
      control.classList.toggle("quiet", Boolean(own()));
      fill(
        state,
        own()
          ? badge("", "Marked")
          : [
              hidden === "yes" && badge("", "Covered by your marks"),
              hidden === "partly" && badge("warn", "Partly covered"),
            ],
      );
    };
    refreshers.push(update);
    update();
    return h("div.row.end", state, control);
  }

  /** @param {GroupLink} link */
  const entry = (link) => [sides(link), figures(link), markButton(link)];

  /** @param {Schemas["Discovery"]} discovery */
  function draw(discovery) {
    refreshers = [];
    const entries = discovery.findings.map((finding, index) =>
      h(
        "li",
        { hidden: index >= SHOWN_FIRST },
        h("div.finding", entry(finding)),
        finding.related.length > 0 &&
          h(
            "details",
            h("summary", plural(finding.related.length, "weaker variant")),
            finding.related.map((link) => h("div.finding", entry(link))),
          ),
      ),
    );
    const showAll = () => {
      entries.forEach((each) => (each.hidden = false));
      more.hidden = true;
      entries[SHOWN_FIRST].querySelector("button")?.focus();
    };
    const more = button(`Show all ${entries.length}`, showAll, ".quiet", {
      hidden: entries.length <= SHOWN_FIRST,
    });
    fill(
      answer,
      entries.length
        ? h("ol.findings", { "aria-label": "Findings" }, entries)
        : h("p", "Nothing stands out from chance. A larger file may show more."),
      h("div.row.apart", h("small", scope(discovery)), more),
    );
  }

  function start() {
    found = null;
    refreshers = [];
    wholeFile.hidden = true;
    return search();
  }

  const wholeFile = button("Look at the whole file", start, ".quiet");
  const columns = await productColumns(context);
  const picker = selectorPicker(
    { ...context, columns },
    "Their products",
    products,
    (chosen) => {
      products = chosen;
      store(memory, chosen);
      start();
    },
    { isChoice: false },
  );
  picker.append(wholeFile);
  if (products) start();
  let searched = marks.all;
  marks.watch(() => {
    refresh();
    // The preview goes first, since the two may have to share one worker.
    if (marks.isChecking || marks.refusal || !found || same(searched, marks.all)) return;
    searched = marks.all;
    search();
  });
  return h(
    "section.card",
    { "aria-label": "What would they learn?" },
    h("h2", "What would they learn?"),
    h(
      "p.muted",
      "Say which products are theirs, and see what those are bought with, the strongest first. Marking one hides all that goes with it.",
    ),
    picker,
    trouble,
    answer,
  );
}

/**
 * What the spec already takes for the recipient's products. The service looks at `protect` by itself.
 * @param {Spec} spec
 * @returns {Selector | null}
 */
const theirProducts = ({ orders_with, columns }) =>
  orders_with ?? Object.values(columns).find((column) => column.except)?.except ?? null;

/** @type {(discovery: Schemas["Discovery"]) => GroupLink[]} */
const linksOf = ({ findings }) => findings.flatMap((finding) => [finding, ...finding.related]);

/** @param {GroupLink} link */
const identity = ({ subject, partner, mark }) => keyOf([subject, partner, mark]);

/**
 * The rest is advice on marks, and how the file was read, which is on the first step's screen.
 * @param {string} message
 */
const causeOf = (message) => message.replace(/(; a mark can name|\. The file was read as) .*/s, ".");

/**
 * @param {Schemas["LinkSide"]} side
 * @returns {Child}
 */
function sideInWords({ level, value, name, products, example }) {
  if (value !== null && level === null) return name === value ? h("bdi", name) : described(value, name);
  const members = [level && `${level}: `, plural(products, "product")];
  const instance = example && [products > 1 ? ", such as " : ", ", h("bdi", example)];
  return [h("bdi", name), " ", h("small", "(", members, instance, ")")];
}

/** @param {GroupLink} link */
const sides = ({ subject, partner }) =>
  h("div", h("p", h("b", sideInWords(partner))), h("p.muted", "is bought with ", sideInWords(subject)));

/** @param {GroupLink} link */
function figures({ baskets, expected, link, revenue }) {
  /** @type {(name: string, value: Child) => HTMLElement} */
  const figure = (name, value) => h("div", h("dt", name), h("dd", value));
  return h(
    "dl",
    figure("Orders", [number(baskets), " ", h("small", `(${number(Math.round(expected))} by chance)`)]),
    figure("Link", decimal(link)),
    revenue !== null && figure("Revenue", money(revenue)),
  );
}

/** @param {Schemas["Discovery"]} discovery */
function scope({ products, products_from, levels, findings }) {
  const whose = products_from === "protect" ? "that are never to be edited" : "of theirs";
  return [
    products === null ? "From the whole file" : `From ${plural(products, "product")} ${whose}`,
    levels.length > 0 && `, by ${listed(["product", ...levels])}`,
    ". ",
    findings.some(({ revenue }) => revenue !== null) &&
      "Revenue is that of both sides in the orders that they share. ",
    "A release can still show links that are not listed.",
  ];
}
