// A browser has one sign-in, which all its tabs share. The key is written to disk only if the user asks.

import { pause } from "./dom.js";

const PREFIX = "ruleveil.";
const KEY = `${PREFIX}key`;
/** A random name for the current sign-in, by which a tab can tell that its own has ended. */
const SIGN_IN = `${PREFIX}sign-in`;
const ANSWER_MS = 250;

const otherTabs = new BroadcastChannel(SIGN_IN);
/** @type {() => void} */
let onChange = () => {};

const isCurrent = () => sessionStorage.getItem(SIGN_IN) === (localStorage.getItem(SIGN_IN) ?? "");

export const currentKey = () => (isCurrent() ? sessionStorage.getItem(KEY) : null);

/**
 * Forgets all that this tab knew under another sign-in.
 * @param {string | null} key
 */
function hold(key) {
  for (const name of Object.keys(sessionStorage))
    if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
  if (!key) return;
  sessionStorage.setItem(SIGN_IN, localStorage.getItem(SIGN_IN) ?? "");
  sessionStorage.setItem(KEY, key);
}

/** Gives this tab the browser's sign-in, if there is one. An answer from another tab counts as a change. */
export async function joinSession() {
  if (currentKey()) return;
  hold(localStorage.getItem(KEY));
  if (currentKey() || !localStorage.getItem(SIGN_IN)) return;
  otherTabs.postMessage({});
  await pause(ANSWER_MS);
}

/** @param {string} key */
export function signIn(key, remember = false) {
  if (remember) localStorage.setItem(KEY, key);
  else localStorage.removeItem(KEY);
  localStorage.setItem(SIGN_IN, crypto.getRandomValues(new Uint32Array(2)).join());
  hold(key);
}

export function signOut() {
  localStorage.removeItem(KEY);
  localStorage.removeItem(SIGN_IN);
  hold(null);
}

/** @param {() => unknown} listener Called when another tab signs in or out. */
export function onSessionChange(listener) {
  onChange = listener;
}

otherTabs.onmessage = (/** @type {MessageEvent} */ { data: { key, signIn } }) => {
  if (!key && currentKey())
    otherTabs.postMessage({ key: currentKey(), signIn: localStorage.getItem(SIGN_IN) });
  if (key && !currentKey() && signIn === localStorage.getItem(SIGN_IN)) {
    hold(key);
    onChange();
  }
};
addEventListener("storage", ({ key }) => (key === SIGN_IN || key === null) && onChange());
addEventListener("pageshow", ({ persisted }) => persisted && onChange());

/** @param {string} name */
export const recall = (name) => JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null");

/**
 * Until the tab closes or the sign-in ends.
 * @type {(name: string, value: unknown) => void}
 */
export const store = (name, value) => sessionStorage.setItem(PREFIX + name, JSON.stringify(value));

/** @param {string} name */
export const forget = (name) => sessionStorage.removeItem(PREFIX + name);
