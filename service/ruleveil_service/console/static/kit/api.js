import { saveFile } from "./dom.js";
import { sentence } from "./format.js";
import { currentKey } from "./session.js";

/** @import { Dataset, Forecast, Got, Job, Posted, Query, RequestOptions } from "../types.js" */
/** @import { Schemas, Spec, Thresholds } from "../types.js" */

export class Problem extends Error {
  /** @param {{ code: string, detail: string }} problem */
  constructor({ code, detail }) {
    super(sentence(detail));
    this.code = code;
  }
}

const UNREACHABLE = { code: "unreachable", detail: "the service is not answering. Check that it is running" };
const SIGNED_OUT = { code: "unauthorized", detail: "you have signed out" };

/**
 * @param {string} path
 * @param {Query} query
 */
function address(path, query) {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/**
 * Resolves to the finished XMLHttpRequest, which unlike `fetch` tells how far an upload has come.
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} [options]
 */
async function send(method, path, { query = {}, body, accept, key = currentKey(), signal, onUpload } = {}) {
  signal?.throwIfAborted();
  // A screen may still be loading when the user signs out.
  if (!key && path !== "/v1/sign-in") throw new Problem(SIGNED_OUT);
  const request = new XMLHttpRequest();
  request.open(method, address(path, query));
  request.responseType = "blob";
  request.setRequestHeader("Accept", accept ?? "application/json");
  if (key) request.setRequestHeader("Authorization", `Bearer ${key}`);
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
 * @param {string} path
 * @param {object} body
 */
export const put = (path, body) => send("PUT", path, { body });

/**
 * A POST that has no body, and gets none back.
 * @param {string} path
 */
export const act = (path) => send("POST", path);

/** @param {string} path */
export const remove = (path) => send("DELETE", path);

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
 * Waits for a dataset or job to end, and shows each state on the way to `onChange`.
 * @template {`/v1/datasets/${string}` | `/v1/jobs/${string}`} Path
 * @param {Path} path
 * @param {AbortSignal} signal
 * @param {(state: Got<Path>) => void} [onChange]
 */
export async function follow(path, signal, onChange = () => {}) {
  for (;;) {
    const state = await get(path, { wait: 1 }, { signal });
    if (!isActive(/** @type {Dataset | Job} */ (state))) return state;
    onChange(state);
  }
}

/**
 * The result of a preview job, which is then erased so that the history holds only real work.
 * @param {Dataset} dataset
 * @param {Partial<Spec>} spec
 * @param {AbortSignal} signal
 */
async function preview(dataset, spec, signal) {
  const { id } = await post("/v1/jobs", { kind: "preview", dataset: dataset.id, ...spec });
  const path = /** @type {const} */ (`/v1/jobs/${id}`);
  try {
    const job = await follow(path, signal);
    if (job.error) throw new Problem(job.error);
    return /** @type {Schemas["Preview"]} */ (await get(`${path}/report`, {}, { signal }));
  } finally {
    await remove(path).catch(() => {}); // A key may lack the right to delete.
    signal.throwIfAborted();
  }
}

/**
 * Rule counts around these thresholds, if any. The service counts them only for a preview with no marks.
 * @param {Dataset} dataset
 * @param {Thresholds | null} thresholds
 * @param {AbortSignal} signal
 */
export async function previewGrid(dataset, thresholds, signal) {
  const { min_support, min_count, min_confidence } = thresholds ?? {};
  const { grid } = await preview(dataset, { min_support, min_count, min_confidence }, signal);
  return grid ?? [];
}

/**
 * What the spec's marks select, and the least that hiding them costs. It has no grid.
 * @param {Dataset} dataset
 * @param {Partial<Spec>} spec
 * @param {AbortSignal} signal
 * @returns {Promise<Forecast>}
 */
export const previewMarks = (dataset, spec, signal) => preview(dataset, spec, signal);
