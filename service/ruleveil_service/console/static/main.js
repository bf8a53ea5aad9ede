// Shows the screen that the address names.

import { loadAccount, me } from "./kit/account.js";
import { act, post } from "./kit/api.js";
import { button, link } from "./kit/controls.js";
import { fill, find, h } from "./kit/dom.js";
import { allApplied, clearToast, handling, notice, toast, waiting } from "./kit/feedback.js";
import { loadSchemas } from "./kit/schema.js";
import { currentKey, joinSession, onSessionChange, signIn, signOut } from "./kit/session.js";
import { asStep } from "./parts/steps.js";
import { clearTray } from "./parts/upload-tray.js";
import { feedScreen } from "./screens/feed.js";
import { feedsScreen } from "./screens/feeds.js";
import { fileScreen } from "./screens/file.js";
import { filesScreen } from "./screens/files.js";
import { hideScreen } from "./screens/hide.js";
import { historyScreen } from "./screens/history.js";
import { jobScreen } from "./screens/job.js";
import { policiesScreen } from "./screens/policies.js";
import { policyScreen } from "./screens/policy.js";
import { recipientScreen } from "./screens/recipient.js";
import { recipientsScreen } from "./screens/recipients.js";
import { rulesScreen } from "./screens/rules.js";
import { secretsScreen } from "./screens/secrets.js";
import { signInScreen } from "./screens/sign-in.js";
import { thresholdsScreen } from "./screens/thresholds.js";
import { forgetAllChoices, saveAllChoices } from "./spec/saved-choices.js";

/** @import { Context } from "./types.js" */

/** @type {[address: RegExp, screen: (context: Context) => Promise<unknown>][]} */
const SCREENS = [
  [/^(?:#\/)?$/, filesScreen],
  [/^#\/recipients$/, recipientsScreen],
  [/^#\/recipients\/(\w+)$/, recipientScreen],
  [/^#\/feeds$/, feedsScreen],
  [/^#\/feeds\/(\w+)$/, feedScreen],
  [/^#\/history(?:\/(\w+))?$/, historyScreen],
  [/^#\/policies$/, policiesScreen],
  [/^#\/policies\/(\w+)$/, policyScreen],
  [/^#\/files\/(\w+)$/, fileScreen],
  [/^#\/files\/(\w+)\/secrets$/, asStep("/secrets", secretsScreen)],
  [/^#\/files\/(\w+)\/thresholds$/, asStep("/secrets", thresholdsScreen)],
  [/^#\/files\/(\w+)\/rules$/, asStep("/secrets", rulesScreen)],
  [/^#\/files\/(\w+)\/hide(?:\/(\w+))?$/, asStep("/hide", hideScreen)],
  [/^#\/jobs\/(\w+)$/, jobScreen],
];
const KEY_ENDED = "That sign-in address or key no longer works. Sign in with a key.";

const [main, menu, owner] = ["main", "nav", "#owner"].map((selector) => find(document, selector));
/** @type {AbortController | undefined} */
let visit;

/** @param {string} [whySignedOut] */
async function show(whySignedOut) {
  visit?.abort();
  visit = new AbortController();
  const context = { view: h("div.stack", waiting("Loading…")), signal: visit.signal, reload: () => show() };
  clearToast();
  document.querySelector("dialog")?.close();
  fill(main, context.view).focus({ preventScroll: true });
  scrollTo(0, 0);
  try {
    await open(context, whySignedOut);
  } catch (error) {
    if (!context.signal.aborted) explain(error, context);
  }
  if (!context.signal.aborted)
    document.title = `${main.querySelector("h1, h2")?.textContent ?? "Loading"} · ruleveil`;
}

/**
 * @param {Context} context
 * @param {string} [whySignedOut]
 */
async function open(context, whySignedOut) {
  const { signal } = context;
  if (!currentKey()) {
    [menu.hidden, owner.textContent] = [true, ""];
    forgetAllChoices();
    clearTray();
  }
  await joinSession();
  signal.throwIfAborted();
  if (location.hash.startsWith("#code=")) await redeemCode();
  if (!currentKey()) return signInScreen(context, whySignedOut);
  menu.hidden = false;
  await Promise.all([loadAccount(signal), loadSchemas(signal)]);
  signal.throwIfAborted();
  owner.textContent = me().owner;
  const section = location.hash.match(/^#\/(recipients|feeds|history|policies)|^(#\/)?$/)?.[0];
  for (const entry of menu.querySelectorAll("a"))
    entry.ariaCurrent = entry.hash === (section === "" ? "#/" : section) ? "page" : null;
  const [pattern, screen] = SCREENS.find(([address]) => address.test(location.hash)) ?? [];
  if (!pattern || !screen) return explain({ code: "not_found" }, context);
  const [, id, part] = location.hash.match(pattern) ?? [];
  await screen({ ...context, id, part });
}

async function redeemCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", "#/");
  try {
    const { key } = await post("/v1/sign-in", { code });
    if (currentKey()) await leave();
    signIn(key);
  } catch (error) {
    if (!currentKey()) throw error;
  }
}

/**
 * @param {{ code?: string, message?: string }} error
 * @param {Context} context
 */
function explain(error, context) {
  const home = link("Go to your files", "/", ".button");
  if (error.code === "unauthorized") onUnauthorized();
  else if (error.code === "not_found") {
    fill(
      context.view,
      notice("warn", "There is nothing here", h("p", "It may have been deleted."), h("div.row", home)),
    );
  } else {
    const ways = h("div.row", button("Try again", context.reload), home);
    fill(context.view, notice("bad", "This page could not be shown", h("p", error.message), ways));
    if (!error.code) reportError(error);
  }
}

/** A tab that has lost its key to another tab's sign-in must not end that one. */
function onUnauthorized() {
  if (currentKey()) signOut();
  show(KEY_ENDED);
}

/** Resolves to whether the service heard of it. The browser forgets the key in any case. */
async function leave() {
  await saveAllChoices();
  const wasHeard = await act("/v1/sign-out").then(
    () => true,
    (error) => error.code === "unauthorized",
  );
  signOut();
  forgetAllChoices();
  return wasHeard;
}

find(document, "#sign-out").onclick = handling(async () => {
  visit?.abort();
  const wasHeard = await leave();
  history.replaceState(null, "", "#/");
  await show();
  if (!wasHeard)
    toast(
      "warn",
      "You are signed out, but the service did not answer. If you came by a sign-in address, its key is not revoked.",
    );
});
addEventListener("click", (event) => {
  const isLeaving = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (isLeaving && !allApplied(main)) event.preventDefault();
});
addEventListener("unauthorized", onUnauthorized);
addEventListener("hashchange", () => show());
onSessionChange(() => show());
show();
