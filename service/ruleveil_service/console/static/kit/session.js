// The key and the drafts last as long as the tab, unless the user asks for the key to be kept.

const KEY = "ruleveil.key";

export const currentKey = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/** @param {string} key */
export function signIn(key, remember = false) {
  signOut();
  (remember ? localStorage : sessionStorage).setItem(KEY, key);
}

export function signOut() {
  sessionStorage.clear();
  localStorage.removeItem(KEY);
}

/** @param {string} name */
export const recall = (name) => JSON.parse(sessionStorage.getItem(name) ?? "null");

/** @type {(name: string, value: unknown) => void} */
export const store = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

/** @param {string} name */
export const forget = (name) => sessionStorage.removeItem(name);
