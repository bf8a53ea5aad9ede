// Whose key this tab holds.

import { get } from "./api.js";
import { currentKey } from "./session.js";

/** @import { Schemas } from "../types.js" */

/** @type {{ key: string | null, me: Schemas["Me"] }} */
let known;

/**
 * The other functions here work once this has resolved.
 * @param {AbortSignal} signal
 */
export async function loadAccount(signal) {
  const key = currentKey();
  if (known?.key !== key) known = { key, me: await get("/v1/me", {}, { signal }) };
}

export const me = () => known.me;

/** @param {Schemas["Me"]["scopes"][number]} scope */
export const may = (scope) => me().scopes.includes(scope);
