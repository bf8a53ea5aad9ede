// Shows the screen that the address names.

import { get, post } from "./kit/api.js";
import { button, link } from "./kit/controls.js";
import { fill, find, h } from "./kit/dom.js";
import { clearToast, notice, waiting } from "./kit/feedback.js";
import { loadSchemas } from "./kit/schema.js";
import { currentKey, signIn, signOut } from "./kit/session.js";
import { asStep } from "./parts/steps.js";
import { filesScreen } from "./screens/files.js";
import { hideScreen } from "./screens/hide.js";
import { historyScreen } from "./screens/history.js";
import { jobScreen } from "./screens/job.js";
import { policiesScreen } from "./screens/policies.js";
import { readingScreen } from "./screens/reading.js";
import { rulesScreen } from "./screens/rules.js";
import { signInScreen } from "./screens/sign-in.js";
import { thresholdsScreen } from "./screens/thresholds.js";

/** @import { Context } from "./types.js" */

/** @type {[address: RegExp, screen: (context: Context) => Promise<unknown>][]} */
const SCREENS = [
  [/^(?:#\/)?$/, filesScreen],
  [/^#\/history(?:\/(\w+))?$/, historyScreen],
  [/^#\/policies$/, policiesScreen],
  [/^#\/files\/(\w+)$/, asStep("", readingScreen)],
  [/^#\/files\/(\w+)\/thresholds$/, asStep("/thresholds", thresholdsScreen)],
  [/^#\/files\/(\w+)\/rules$/, asStep("/rules", rulesScreen)],
  [/^#\/files\/(\w+)\/hide$/, asStep("/hide", hideScreen)],
  [/^#\/jobs\/(\w+)$/, jobScreen],
];

const [main, menu, owner] = ["main", "nav", "#owner"].map((selector) => find(document, selector));
/** @type {AbortController | undefined} */
let visit;

async function show() {
  visit?.abort();
  visit = new AbortController();
  const context = { view: h("div.stack", waiting("Loading…")), signal: visit.signal, reload: show };
  clearToast();
  document.querySelector("dialog")?.close();
  fill(main, context.view).focus({ preventScroll: true });
  scrollTo(0, 0);
  try {
    await open(context);
  } catch (error) {
    if (!context.signal.aborted) explain(error, context);
  }
  if (!context.signal.aborted)
    document.title = `${main.querySelector("h1, h2")?.textContent ?? "Loading"} · ruleveil`;
}

/** @param {Context} context */
async function open(context) {
  if (location.hash.startsWith("#code=")) await redeemCode();
  menu.hidden = !currentKey();
  if (!currentKey()) return signInScreen(context);
  owner.textContent ||= (await get("/v1/me", {}, { signal: context.signal })).owner;
  await loadSchemas(context.signal);
  for (const entry of menu.querySelectorAll("a")) {
    entry.ariaCurrent = entry.hash === (location.hash || "#/") ? "page" : null;
  }
  const [pattern, screen] = SCREENS.find(([address]) => address.test(location.hash)) ?? [];
  if (!pattern || !screen) return explain({ code: "not_found" }, context);
  await screen({ ...context, id: location.hash.match(pattern)?.[1] });
}

async function redeemCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", "#/");
  try {
    signIn((await post("/v1/sign-in", { code })).key);
    owner.textContent = "";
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
  if (error.code === "unauthorized") {
    leave();
    signInScreen(context, "That link or key no longer works. Sign in with a key.");
  } else if (error.code === "not_found") {
    fill(
      context.view,
      notice("warn", "There is nothing here", h("p", "It may have been deleted."), h("div.row", home)),
    );
  } else {
    const ways = h("div.row", button("Try again", show), home);
    fill(context.view, notice("bad", "This page could not be shown", h("p", error.message), ways));
    if (!error.code) reportError(error);
  }
}

function leave() {
  signOut();
  owner.textContent = "";
  menu.hidden = true;
}

find(document, "#sign-out").addEventListener("click", () => {
  leave();
  history.replaceState(null, "", "#/");
  show();
});
addEventListener("hashchange", show);
show();
