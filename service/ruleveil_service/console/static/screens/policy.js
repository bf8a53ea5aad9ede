// One policy: its secrets and settings, which can be changed here, and its versions.

import { get, getAll, getTagged } from "../kit/api.js";
import { button, check, field, heading, link, nameInput, select, setPending } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { allApplied, ask, toast } from "../kit/feedback.js";
import { listed, moment } from "../kit/format.js";
import { fieldSchema } from "../kit/schema.js";
import { lastFileUnder, showNames, takeNamesFrom } from "../parts/product-names.js";
import { nameOf } from "../parts/recipient.js";
import { stepFooter } from "../parts/steps.js";
import { isReady } from "../reading/readings.js";
import { describingColumns, patternForm, productsByColumn, productSearch } from "../secrets/mark-forms.js";
import { markList } from "../secrets/mark-list.js";
import { allHiders } from "../spec/draft.js";
import { typingError } from "../spec/forecast.js";
import { PolicyEdit } from "../spec/policy-edit.js";
import { specForm } from "../spec/spec-form.js";
import {
  allReversed,
  completed,
  hasThresholds,
  isReversible,
  marksBeyond,
  NO_THRESHOLDS,
  USUAL_THRESHOLDS,
  withReverses,
} from "../spec/spec.js";
import { thresholdFields } from "../spec/threshold-fields.js";
import { differences } from "../spec/words.js";

/** @import { Context, Dataset, Hider, Mark, PolicyVersion, Spec } from "../types.js" */

/** @param {Context} context */
export async function policyScreen({ view, signal, reload, id }) {
  const [stored, versions, recipients, hiders, dataset] = await Promise.all([
    getTagged(`/v1/policies/${id}`),
    getAll(`/v1/policies/${id}/versions`),
    getAll("/v1/recipients", {}, { signal }),
    allHiders(),
    lastFileUnder(id, signal),
  ]);
  const edit = new PolicyEdit(stored, dataset, hiders);
  if (dataset) takeNamesFrom(dataset, signal);
  const { policy } = edit;
  const bound = recipients.filter((recipient) => recipient.policy === policy.id);
  const columns = await describingColumns({ dataset, signal });
  const [status, thresholds, reversal] = [h("p", { role: "status" }), h("section.card"), h("div")];

  /** @param {Partial<Spec>} changes */
  function change(changes) {
    edit.update(changes);
    marks.draw();
    form.drawSecrecy();
    drawState();
  }
  /** @param {Mark} mark */
  const add = async (mark) => {
    const { sensitive } = edit.spec;
    change({
      sensitive: [...sensitive, ...marksBeyond(withReverses([mark], allReversed(sensitive)), sensitive)],
    });
  };
  const marks = markList(edit, signal, (mark) => edit.remove("sensitive", mark).then(() => change({})));
  const form = specForm(edit, { signal, onChange: drawState, open: "" });

  function drawState() {
    const { sensitive } = edit.spec;
    fill(status, edit.isChanged ? h("b", "Your changes are not saved yet") : `Version ${policy.version}`);
    setPending(
      status,
      edit.isChanged && "Your changes to the policy do not apply yet. Save them, or discard them.",
    );
    for (const action of actions) action.disabled = !edit.isChanged;
    const hadFocus = reversal.contains(document.activeElement);
    const reverse = (/** @type {boolean} */ on) => change({ sensitive: withReverses(sensitive, on) });
    fill(
      reversal,
      hasThresholds(edit.spec) &&
        sensitive.some(isReversible) &&
        check("Also hide each rule in reverse", allReversed(sensitive), reverse),
    );
    if (hadFocus) reversal.querySelector("input")?.focus();
  }

  function drawThresholds() {
    const has = hasThresholds(edit.spec);
    const toggle = () => {
      change(has ? NO_THRESHOLDS : USUAL_THRESHOLDS);
      drawThresholds();
      form.drawSettings();
    };
    fill(
      thresholds,
      h(
        "div.row.apart",
        h("h2", "Thresholds"),
        button(has ? "Use none" : "Set thresholds", toggle, ".quiet"),
      ),
      has
        ? h("div.fields", thresholdFields(edit.spec, change))
        : h("p.muted", "None. Hiding from an analyst needs none."),
    );
  }

  async function save() {
    if (!allApplied(forms)) return;
    if (!edit.spec.sensitive.length) return toast("warn", "A policy needs at least one secret.");
    const doubt = await doubtAbout(
      marksBeyond(edit.spec.sensitive, policy.spec.sensitive ?? []),
      dataset,
      signal,
    );
    const body = [
      doubt && h("p.notice.warn", doubt),
      h(
        "p",
        `It applies to every later file${bound.length ? ` for ${listed(bound.map(nameOf))}` : ""}. A secret that you take out is no longer hidden in new rows. A copy that is not yet sent and falls short must be made again.`,
      ),
      showNames(
        h(
          "div",
          differences(completed(policy.spec), edit.spec, hiders, [`Version ${policy.version}`, "New"]),
        ),
        signal,
      ),
    ];
    let isOvertaken = false;
    const work = () =>
      edit.save().catch((error) => {
        if (error.code !== "precondition_failed") throw error;
        isOvertaken = true;
      });
    const answer = doubt ? { confirm: "Save anyway", danger: true } : { confirm: "Save" };
    if (!(await ask({ title: `Save as version ${policy.version + 1}?`, body, ...answer, work }))) return;
    await reload();
    if (isOvertaken)
      toast(
        "warn",
        "Somebody else has just changed this policy. Your changes now stand on top of theirs: check them, and save again.",
      );
    else toast("good", "The policy is saved.");
  }

  async function rename() {
    const name = nameInput(policy.name, fieldSchema("PolicyBody", "name"));
    const work = () => edit.rename(name.value);
    if (
      allApplied(forms) &&
      (await ask({ title: "Rename the policy", body: field("Name", name), confirm: "Rename", work }))
    )
      reload();
  }

  const discard = () => {
    edit.discard();
    return reload();
  };
  const actions = [button("Discard the changes", discard), button("Save a new version", save, ".primary")];
  const secrets = h(
    "section.card",
    h("h2", "Secrets"),
    productSearch({ dataset, signal }, columns, add),
    productsByColumn(columns, add),
    h("details", h("summary", "Rules that match a pattern"), patternForm(columns, add)),
    marks.list,
    reversal,
    h(
      "small",
      dataset
        ? `Names are looked up in ${dataset.name}, the last file under this policy.`
        : "No file is at hand to check names against. Each job reports those that match nothing.",
    ),
  );
  const users = bound.map((recipient, index) => [
    index ? ", " : "For ",
    link(nameOf(recipient), `/recipients/${recipient.id}`),
  ]);
  const forms = h(
    "div.stack",
    h("div.columns.even", h("div.stack", secrets, thresholds), h("div.stack", form.secrecy, form.settings)),
    form.columns.element,
  );
  addEventListener("beforeunload", (event) => edit.isChanged && event.preventDefault(), { signal });
  drawState();
  drawThresholds();
  fill(
    view,
    heading(policy.name, users.length ? users : "No recipient has this policy.", button("Rename", rename)),
    forms,
    versionsCard(versions, hiders, signal),
    stepFooter(status, actions),
  );
}

/**
 * Under a policy, a job excuses a name that matches nothing, so new marks are checked before they are saved.
 * @param {Mark[]} marks
 * @param {Dataset | null} lastUsed
 * @param {AbortSignal} signal
 */
async function doubtAbout(marks, lastUsed, signal) {
  if (!marks.length) return null;
  const dataset = lastUsed ?? (await get("/v1/datasets", { current: true }, { signal })).data.find(isReady);
  if (!dataset) return "There is no file to check the new secrets against. A misspelt one hides nothing.";
  const error = await typingError(dataset, marks, signal);
  return (
    error && `The new secrets were checked against ${dataset.name}. ${error} A misspelt one hides nothing.`
  );
}

/**
 * @param {PolicyVersion[]} versions Newest first.
 * @param {Hider[]} hiders
 * @param {AbortSignal} signal
 */
function versionsCard(versions, hiders, signal) {
  if (versions.length < 2) return null;
  const result = h("div");
  /** @type {[number, string][]} */
  const choices = versions.map(({ version, created_at }) => [
    version,
    `Version ${version}, ${moment(created_at)}`,
  ]);
  const menus = ["Compare", "With"].map((label, index) =>
    select(choices, choices[1 - index][0], { "aria-label": label, onchange: draw }),
  );
  function draw() {
    const [one, other] = menus.map((menu) => versions[menu.selectedIndex]);
    const table = differences(completed(one.spec), completed(other.spec), hiders, [
      `Version ${one.version}`,
      `Version ${other.version}`,
    ]);
    return showNames(fill(result, table ?? h("p.muted", "These two ask for the same.")), signal);
  }
  return h(
    "section.card",
    { "aria-label": "Versions" },
    h("h2", "Versions"),
    h("div.row", "Compare", menus[0], "with", menus[1]),
    draw(),
  );
}
