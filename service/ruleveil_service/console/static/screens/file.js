// The first step: who gets a file, and whether it was read rightly.

import { get, getAll, nullIfGone } from "../kit/api.js";
import { badge, button, heading, link, select } from "../kit/controls.js";
import { fill, go, h } from "../kit/dom.js";
import { allApplied, handling, latestOnly, notice, toast } from "../kit/feedback.js";
import { plural, sentence } from "../kit/format.js";
import { same } from "../kit/json.js";
import { editRecipient, isNamed, nameOf, titleOf } from "../parts/recipient.js";
import { asStep, settledReadings, stepFooter } from "../parts/steps.js";
import { dropZone } from "../parts/upload.js";
import { ReadingOptions } from "../reading/options.js";
import { readingForm } from "../reading/reading-form.js";
import {
  giveUpCorrections,
  isReady,
  meaningOf,
  optionsLike,
  readAgain,
  stepPath,
} from "../reading/readings.js";
import { readingInWords, readingSummary } from "../reading/summary.js";
import { hide } from "../release/start.js";

/** @import { Context, Readings, Recipient, StepContext } from "../types.js" */

/** The service has no code of its own for a file that no reading option can help, such as a picture. */
const NO_TABLE = /; give the data as CSV/;

/** @param {Context} context */
export async function fileScreen(context) {
  const readings = await settledReadings(context);
  if (isReady(readings.current) && !readings.attempt) return asStep("", readyFile)(context, readings);
  const { current, attempt } = readings;
  if (NO_TABLE.test(current.error?.detail ?? ""))
    return fill(
      context.view,
      notice("warn", `${current.name} cannot be read`, h("p", sentence(current.error?.detail ?? ""))),
      dropZone("Drop another file here", context.signal),
    );
  const discard = attempt && (() => giveUpCorrections(context, current));
  fill(
    context.view,
    heading(
      `How should ${current.name} be read?`,
      attempt && "Your correction could not be applied, so the file is still read as before.",
      link("Add another file", "/", ".button"),
    ),
    !attempt && (await likeAnotherFile(context, readings)),
    h("section.card", readingForm(context, readings, discard)),
  );
}

/**
 * @param {Context} context
 * @param {Readings} readings
 */
async function likeAnotherFile(context, { current }) {
  const others = (await get("/v1/datasets", { current: true, limit: 20 })).data.filter(isReady);
  if (!others.length) return null;
  const menu = select(
    others.map(({ id, name }) => [id, name]),
    "",
    { "aria-label": "Earlier file" },
  );
  const read = () => readAgain(context, current, optionsLike(others[menu.selectedIndex].summary));
  return h(
    "section.card",
    h("div.row", h("span", "Is it like an earlier file?"), menu, button("Read it like that", read)),
  );
}

/** @param {StepContext} context */
async function readyFile(context) {
  const { view, signal, dataset, draft } = context;
  const [policies, jobs] = await Promise.all([
    getAll("/v1/policies"),
    get("/v1/jobs", { dataset: dataset.id, limit: 1 }),
  ]);
  const [cards, footer, unlike, trouble] = [h("div.fields.recipients"), h("div.foot"), h("div"), h("div")];
  const reading = h("div.stack");

  /** @param {Recipient} recipient */
  async function choose(recipient) {
    // Until the draft is the new recipient's, the footer would make a file for the old one.
    footer.inert = cards.inert = true;
    try {
      await draft.choose(recipient);
    } finally {
      footer.inert = cards.inert = false;
      draw();
    }
    /** @type {HTMLElement | null} */ (cards.querySelector(":checked"))?.focus();
  }

  async function add() {
    const recipient = await editRecipient();
    if (recipient) await choose(recipient);
    return recipient;
  }

  /** @param {Recipient} recipient */
  function card(recipient) {
    const policy = policies.find(({ id }) => id === recipient.policy);
    const about = policy
      ? `Policy ${policy.name}, with ${plural(policy.spec.sensitive?.length ?? 0, "mark")}`
      : recipient.policy
        ? badge("bad", "Its policy was deleted")
        : isNamed(recipient)
          ? "No secrets chosen yet"
          : "Whoever got the files that named nobody";
    const radio = h("input", {
      type: "radio",
      name: "recipient",
      checked: recipient === draft.recipient,
      onchange: handling(() => choose(recipient)),
    });
    return h(
      "label.choice",
      h("b", radio, h("bdi", titleOf(recipient))),
      h("small", about, recipient.requires_approval && ". Needs approval"),
    );
  }

  const compareReadings = latestOnly({ signal, trouble }, async (signal) => {
    fill(unlike);
    fill(unlike, await unlikeLastFile(context, signal));
  });

  function draw() {
    const known = draft.recipients.toSorted((a, b) => a.name.localeCompare(b.name));
    fill(cards, known.map(card), button("New recipient", add, ".choice.new"));
    fill(
      footer,
      stepFooter(jobs.total > 0 && link("Earlier work on this file", `/history/${dataset.id}`), onward()),
    );
    compareReadings();
  }

  function onward() {
    const { recipient, policy } = draft;
    const toSecrets = async () => {
      if (!allApplied(view)) return;
      if (recipient || (!draft.recipients.length && (await add()))) go(stepPath(dataset, "/secrets"));
      else if (draft.recipients.length) toast("warn", "Choose who gets the file.");
    };
    if (draft.hasLostPolicy)
      return link(`Give ${nameOf(recipient)} a policy`, `/recipients/${recipient?.id}`, ".button.primary");
    if (!recipient || !policy) return button("Choose the secrets", toSecrets, ".primary");
    // Choices beyond the policy are worth a look before they are used.
    if (Object.keys(draft.own).length) return link("Continue", stepPath(dataset, "/hide"), ".button.primary");
    return [
      link("Review the secrets", stepPath(dataset, "/hide"), ".button"),
      button("Hide the secrets", () => allApplied(view) && hide(draft, false), ".primary"),
    ];
  }

  function showReading() {
    const correct = () => {
      const form = readingForm(context, { current: dataset, attempt: null }, showReading);
      fill(reading, h("section.card", h("h2", "Correct the reading"), form));
      form.focus();
      footer.hidden = true;
    };
    footer.hidden = false;
    fill(
      reading,
      h("div.row.apart", h("h2", "Was the file read rightly?"), button("Correct the reading", correct)),
      readingSummary(context),
    );
  }

  draw();
  showReading();
  const detail =
    "Each recipient has secrets of their own, and each file builds on what they were sent before.";
  fill(view, heading("Who gets this file?", detail), cards, trouble, unlike, reading, footer);
}

/**
 * Secrets are marked by name, so this month's items must be named as last month's were.
 * @param {StepContext} context
 * @param {AbortSignal} signal
 */
async function unlikeLastFile(context, signal) {
  const { dataset, draft } = context;
  if (!draft.recipient) return null;
  const [last] = (await get(`/v1/recipients/${draft.recipient.id}/releases`, { limit: 1 }, { signal })).data;
  const earlier = last && (await get(`/v1/datasets/${last.dataset}`, {}, { signal }).catch(nullIfGone));
  if (!earlier?.summary || earlier.first_reading === dataset.first_reading) return null;
  const { name, summary } = earlier;
  if (same(meaningOf(summary), meaningOf(dataset.summary))) return null;
  const ranges = summary.reading.bin_edges.length > 0 && " Its numbers must fall into the same ranges.";
  return notice(
    "warn",
    `${name}, their last file, was read differently`,
    h("p", readingInWords(summary), ranges),
    h(
      "div",
      button("Read this file the same way", () =>
        readAgain(
          context,
          dataset,
          new ReadingOptions({ ...dataset.options, ...optionsLike(summary) }, dataset.summary.reading).toSend,
        ),
      ),
    ),
  );
}
