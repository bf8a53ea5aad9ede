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
 * Of all fields but those `leftOut`. The document omits a default that is null.
 * @param {keyof Schemas} model
 * @param {string[]} leftOut
 * @returns {any}
 */
export function defaults(model, leftOut) {
  const fields = Object.entries(description.components.schemas[model].properties);
  return Object.fromEntries(
    fields
      .filter(([name]) => !leftOut.includes(name))
      .map(([name, field]) => [name, structuredClone(field.default ?? null)]),
  );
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
