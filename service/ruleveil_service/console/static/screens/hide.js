// The last look at who gets what, with every setting one click away.

import { button, check, facts, heading, link } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { allApplied, ask, latestOnly, notice, toast, waiting } from "../kit/feedback.js";
import { listed, thresholdsInWords } from "../kit/format.js";
import { keyOf } from "../kit/json.js";
import { showNames } from "../parts/product-names.js";
import { nameOf } from "../parts/recipient.js";
import { stepFooter } from "../parts/steps.js";
import { stepPath } from "../reading/readings.js";
import { comparableHiders, compare } from "../release/compare.js";
import { describeForecast } from "../release/forecast-card.js";
import { releaseInWords } from "../release/standing.js";
import { hide, keepForLater, policyChanges } from "../release/start.js";
import { unmatchedNotice } from "../secrets/mark-list.js";
import { foresee, isRefusal, typingPause } from "../spec/forecast.js";
import { keepsChoices } from "../spec/policy-change.js";
import { secrecyOf } from "../spec/secrecy.js";
import { specForm } from "../spec/spec-form.js";
import { hasThresholds, isReversible } from "../spec/spec.js";

/** @import { Child, StepContext } from "../types.js" */
/** @import { ColumnTable } from "../spec/column-table.js" */
/** @import { Draft } from "../spec/draft.js" */

const NO_BASE = "No earlier release";

/** @param {StepContext} context */
export async function hideScreen(context) {
  const { view, signal, dataset, draft, part } = context;
  const [forecast, trouble, changes] = [
    h("div.stack", waiting("Working out what this takes…")),
    h("div"),
    h("div"),
  ];
  const base = h("span", waiting("Looking…"));
  let buildsOnRelease = false;
  /** @type {string[]} */
  let unmatched = [];
  /** @type {Error | null} */
  let refusal = null;

  const look = latestOnly(
    { signal, trouble, stale: forecast },
    async (signal, /** @type {boolean} */ isTyping) => {
      refusal = null;
      if (isTyping) await typingPause(signal);
      try {
        const found = await foresee(draft, signal);
        const earlier = found.based_on && (await releaseInWords(found.based_on, found.recipient));
        signal.throwIfAborted();
        buildsOnRelease = Boolean(earlier);
        unmatched = found.unmatched;
        fill(base, earlier || NO_BASE);
        columns.foresee(found.columns);
        fill(forecast, describeForecast(found, dataset, secrecyOf(draft.spec, draft.hiders)));
      } catch (error) {
        signal.throwIfAborted();
        fill(base, "Not known yet");
        if (!isRefusal(error)) throw error;
        refusal = error;
        columns.foresee([], error);
        const back = link("Change the secrets", stepPath(dataset, "/secrets"), ".button");
        fill(
          forecast,
          notice("bad", "These choices cannot be used", h("p", error.message), h("div.row", back)),
        );
      }
      comparing.hidden = comparableHiders(draft, buildsOnRelease).length < 2;
    },
  );
  let looking = look(false);

  function drawChanges() {
    const table = draft.policy && policyChanges(draft);
    const isOffered = table || !draft.policy || keepsChoices(draft) || !draft.recipient?.policy;
    const keeping = keepForLater(draft, keepsChoices(draft), (on) => draft.saved.set({ save_to_policy: on }));
    fill(
      changes,
      isOffered && h("section.card", h("h2", "Next time"), table && showNames(table, signal), keeping),
    );
  }
  function onChange() {
    drawChanges();
    looking = look(true);
  }

  /** @param {() => Promise<unknown>} start */
  const ifUsable = (start) => async () => {
    if (!allApplied(view)) return;
    // Under a policy a name that matches nothing is excused, so a typing error must be caught first.
    if (keepsChoices(draft)) await looking;
    if (refusal) toast("bad", refusal.message);
    else if (!signal.aborted) await start();
  };
  async function start() {
    const own = keyOf([draft.own.sensitive, draft.own.protect]);
    const doubt =
      keepsChoices(draft) && unmatchedNotice(unmatched.filter((name) => own.includes(keyOf(name))));
    const question = {
      title: "Keep this in the policy?",
      body: doubt,
      confirm: "Keep it anyway",
      danger: true,
    };
    if (!doubt || (await ask(question))) await hide(draft, keepsChoices(draft));
  }
  const comparing = button(
    "Compare methods",
    ifUsable(() => looking.then(() => compare(draft, buildsOnRelease))),
    "",
    { hidden: true },
  );
  const { secrecy, settings, columns } = specForm(draft, { signal, onChange, open: part });
  drawChanges();
  fill(
    view,
    heading(
      "Ready to hide",
      "Nothing is sent until you download the result, make a URL for it or deliver it.",
    ),
    h(
      "div.columns.even",
      h(
        "div.stack",
        h("section.card", h("h2", "This release"), summary(context, base, columns)),
        changes,
        h("section.card", h("h2", "What will be hidden"), bothWays(draft, onChange), trouble, forecast),
      ),
      h("div.stack", secrecy, settings),
    ),
    columns.element,
    stepFooter(comparing, button("Hide the secrets", ifUsable(start), ".primary")),
  );
}

/**
 * @param {StepContext} context
 * @param {Child} base
 * @param {ColumnTable} columns
 */
function summary({ dataset, draft, reload }, base, columns) {
  const { recipient, policy, spec } = draft;
  const buildOnAll = () => {
    draft.update({ based_on: null });
    return reload();
  };
  return facts([
    [
      "For",
      [
        link(nameOf(recipient), `/recipients/${recipient?.id}`),
        recipient?.requires_approval && ", once a second person approves",
      ],
    ],
    [
      "Policy",
      policy ? [link(policy.name, `/policies/${policy.id}`), `, version ${policy.version}`] : "None yet",
    ],
    [
      "Builds on",
      [base, spec.based_on !== null && button("Build on all that they were sent", buildOnAll, ".quiet")],
    ],
    ["Thresholds", hasThresholds(spec) && link(thresholdsInWords(spec), stepPath(dataset, "/thresholds"))],
    ["Columns", !columns.element.hidden && columns.brief],
    ["Sent unchanged", listed(dataset.summary.reading.ignore_items)],
  ]);
}

/**
 * Unlinking always works both ways, so this matters only to the thresholds.
 * @param {Draft} draft
 * @param {() => unknown} onChange
 */
function bothWays(draft, onChange) {
  if (!hasThresholds(draft.spec) || !draft.spec.sensitive.some(isReversible)) return null;
  if (draft.policyReversesAll) return h("small", "As the policy asks, each rule is also hidden in reverse.");
  /** @param {boolean} on */
  const set = (on) => {
    draft.bothWays = on;
    onChange();
  };
  const hint = "Otherwise, with nappies → coffee under the thresholds, coffee → nappies may still pass them.";
  return check("Also hide each rule in reverse", draft.bothWays, set, hint);
}
