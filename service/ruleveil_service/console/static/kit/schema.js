// The API's defaults and limits, read from its OpenAPI document so that the console repeats none of them.

import { get } from "./api.js";

/** @import { paths } from "#openapi" */
/** @import { JsonSchema, OpenApi, Schemas } from "../types.js" */

/** @type {OpenApi} */
let description;

/**
 * The other functions here work once this has resolved.
 * @param {AbortSignal} signal
 */
export async function loadSchemas(signal) {
  description ??= await get("/openapi.json", {}, { signal });
}

/**
 * An optional field keeps its limits in the first of its alternatives.
 * @param {JsonSchema} schema
 */
const flattened = (schema) => ({ ...schema.anyOf?.[0], ...schema });

/**
 * @template {keyof Schemas} Model
 * @param {Model} model
 * @param {keyof Schemas[Model] & string} name
 */
export const fieldSchema = (model, name) => flattened(description.components.schemas[model].properties[name]);

/**
 * @param {"get" | "post"} method
 * @param {keyof paths} path
 * @param {string} name
 */
export function parameterSchema(method, path, name) {
  const parameter = description.paths[path][method].parameters.find((known) => known.name === name);
  if (!parameter) throw new Error(`${path} has no parameter ${name}`);
  return flattened(parameter.schema);
}

/**
 * The document leaves out a default that is null.
 * @template {keyof Schemas} Model
 * @template {keyof Schemas[Model] & string} Name
 * @param {Model} model
 * @param {readonly Name[]} names
 */
export function defaults(model, names) {
  const entries = names.map((name) => [name, structuredClone(fieldSchema(model, name).default ?? null)]);
  return /** @type {Pick<Schemas[Model], Name>} */ (Object.fromEntries(entries));
}

/**
 * The `min` and `max` of an input for a number field. `convert` gives them in the input's unit.
 * @template {keyof Schemas} Model
 * @param {Model} model
 * @param {keyof Schemas[Model] & string} name
 * @param {(limit: number) => number} [convert]
 */
export function bounds(model, name, convert = (limit) => limit) {
  const { minimum, maximum } = fieldSchema(model, name);
  return { min: minimum && convert(minimum), max: maximum && convert(maximum) };
}

/** @param {keyof paths} path */
export const largestPage = (path) => parameterSchema("get", path, "limit").maximum ?? Infinity;
