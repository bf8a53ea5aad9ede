import { pause, pointerReleased, saveFile } from "./dom.js";
import { toast } from "./feedback.js";
import { inPlainWords } from "./format.js";
import { currentKey } from "./session.js";

/** @import { Got, Page, Posted, Query, RequestOptions } from "../types.js" */

export class Problem extends Error {
  /** @param {{ code: string, detail: string }} problem */
  constructor({ code, detail }) {
    super(inPlainWords(detail));
    this.code = code;
    this.detail = detail;
  }
}

const UNREACHABLE = { code: "unreachable", detail: "the service is not answering. Check that it is running" };
const SIGNED_OUT = { code: "unauthorized", detail: "you have signed out" };
export const RETRY_MS = 2000;

/** @param {{ code?: unknown }} error */
export const isPassing = ({ code }) => ["unreachable", "unavailable", "rate_limited"].includes(String(code));

/**
 * For `catch`, where something may have been deleted.
 * @param {{ code?: unknown }} error
 */
export function nullIfGone(error) {
  if (error.code !== "not_found") throw error;
  return null;
}

/**
 * Relative to the page, which a proxy may serve under a path of its own.
 * @param {string} path
 * @param {Query} query
 */
function address(path, query) {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  return pairs.length ? `.${path}?${new URLSearchParams(pairs)}` : `.${path}`;
}

/**
 * Resolves to the finished XMLHttpRequest, which unlike `fetch` tells how far an upload has come.
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} [options]
 */
async function send(method, path, options = {}) {
  const { query = {}, body, accept, tag, key = currentKey(), signal, onUpload } = options;
  signal?.throwIfAborted();
  // A screen may still be loading when the user signs out.
  if (!key && path !== "/v1/sign-in") throw new Problem(SIGNED_OUT);
  const request = new XMLHttpRequest();
  request.open(method, address(path, query));
  request.responseType = "blob";
  request.setRequestHeader("Accept", accept ?? "application/json");
  if (key) request.setRequestHeader("Authorization", `Bearer ${key}`);
  if (tag) request.setRequestHeader("If-Match", tag);
  if (body)
    request.setRequestHeader(
      "Content-Type",
      body instanceof Blob ? "application/octet-stream" : "application/json",
    );
  if (onUpload) request.upload.onprogress = (event) => onUpload(event.loaded / event.total);
  const abort = () => request.abort();
  signal?.addEventListener("abort", abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(body instanceof Blob ? body : JSON.stringify(body));
  });
  signal?.removeEventListener("abort", abort);
  await pointerReleased();
  signal?.throwIfAborted();
  if (request.status >= 200 && request.status < 300) return request;
  const explained = request.response?.type === "application/problem+json";
  throw new Problem(explained ? await parsed(request) : UNREACHABLE);
}

/** @param {XMLHttpRequest} request */
const parsed = async (request) => JSON.parse(await request.response.text());

/**
 * @template {string} Path
 * @param {Path} path
 * @param {Query} [query]
 * @param {RequestOptions} [options]
 * @returns {Promise<Got<Path>>}
 */
export const get = (path, query, options) => send("GET", path, { query, ...options }).then(parsed);

/**
 * @template {string} Path
 * @param {Path} path
 * @param {object} [body]
 * @param {RequestOptions} [options]
 * @returns {Promise<Posted<Path>>}
 */
export const post = (path, body, options) => send("POST", path, { body, ...options }).then(parsed);

/**
 * Every entry of a list.
 * @template {string} Path
 * @param {Path} path
 * @param {Query} [query]
 * @param {RequestOptions} [options]
 * @returns {Promise<Got<Path> extends Page<infer Entry> ? Entry[] : never>}
 */
export async function getAll(path, query, options) {
  /** @type {any} */
  const entries = [];
  /** @type {string | null} */
  let cursor = null;
  do {
    const page = /** @type {Page<unknown>} */ (await get(path, { ...query, cursor }, options));
    entries.push(...page.data);
    cursor = page.next_cursor;
  } while (cursor);
  return entries;
}

/**
 * A proxy that compresses marks a tag as weak, though the service made it of the content alone.
 * @param {XMLHttpRequest} request
 */
const tagged = async (request) => ({
  value: await parsed(request),
  tag: request.getResponseHeader("ETag")?.replace(/^W\//, "") ?? "",
});

/**
 * @template {string} Path
 * @param {Path} path
 * @returns {Promise<{ value: Got<Path>, tag: string }>}
 */
export const getTagged = (path) => send("GET", path).then(tagged);

/**
 * Fails as `precondition_failed` if somebody else has changed it since `tag` was given.
 * @template {string} Path
 * @param {Path} path
 * @param {object} body
 * @param {string} tag
 * @returns {Promise<{ value: Got<Path>, tag: string }>}
 */
export const put = (path, body, tag) => send("PUT", path, { body, tag }).then(tagged);

/**
 * @template {string} Path
 * @param {Path} path
 * @param {object} body
 * @param {string} [tag] As for `put`.
 * @returns {Promise<Got<Path>>}
 */
export const patch = (path, body, tag) => send("PATCH", path, { body, tag }).then(parsed);

/**
 * A POST that has no body, and gets none back.
 * @param {string} path
 */
export const act = (path) => send("POST", path);

/**
 * @param {string} path
 * @param {Query} [query]
 */
export const remove = (path, query) => send("DELETE", path, { query });

/**
 * Deletes it once `work` has ended, or if the tab is closed before that.
 * @template Result
 * @param {string} path
 * @param {() => Promise<Result>} work
 */
export async function removeAfter(path, work) {
  const request = { method: "DELETE", headers: { Authorization: `Bearer ${currentKey()}` }, keepalive: true };
  const removeQuietly = () => fetch(address(path, {}), request).catch(() => {}); // A key may lack the right.
  addEventListener("pagehide", removeQuietly);
  try {
    return await work();
  } finally {
    removeEventListener("pagehide", removeQuietly);
    await removeQuietly();
    await pointerReleased();
  }
}

/**
 * @param {string} path
 * @returns {Promise<string>}
 */
export const getHtml = async (path) => (await send("GET", path, { accept: "text/html" })).response.text();

/**
 * Saves a response as a file, under `name` or else the name that the service gives it.
 * @param {string} path
 * @param {RequestOptions & { name?: string }} [options]
 */
export async function download(path, { name, ...options } = {}) {
  const request = await send("GET", path, options);
  const given = () => request.getResponseHeader("Content-Disposition")?.split("UTF-8''")[1] ?? "";
  saveFile(request.response, name ?? decodeURIComponent(given()));
}

/** @param {{ status: string }} resource */
export const isActive = ({ status }) => ["reading", "queued", "running"].includes(status);

/**
 * Waits for an upload or a job to end, through any outage, and shows each state on the way to `onChange`.
 * @template {`/v1/${"datasets" | "catalogues" | "jobs"}/${string}`} Path
 * @param {Path} path
 * @param {AbortSignal} signal
 * @param {(state: Got<Path>) => void} [onChange]
 */
export async function follow(path, signal, onChange = () => {}) {
  /** @type {HTMLElement | undefined} */
  let warning;
  for (;;) {
    try {
      const state = await get(path, { wait: 1 }, { signal });
      warning = void warning?.remove();
      if (!isActive(/** @type {{ status: string }} */ (state))) return state;
      onChange(state);
    } catch (error) {
      if (!isPassing(error)) throw error;
      warning ??= toast("warn", "The service is not answering. This page will go on when it does.");
      await pause(RETRY_MS, signal);
    }
  }
}
