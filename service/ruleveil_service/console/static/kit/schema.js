// The API's defaults and limits, read from its OpenAPI document so that the console repeats none of them.

import { get } from "./api.js";

let description;

/** The other functions here work once this has resolved. */
export async function loadSchemas(signal) {
  description ??= await get("/openapi.json", {}, { signal });
}

/** An optional field keeps its limits in the first of its alternatives. */
const flattened = (schema) => ({ ...schema.anyOf?.[0], ...schema });

export const fieldSchema = (model, name) => flattened(description.components.schemas[model].properties[name]);

export const parameterSchema = (method, path, name) =>
  flattened(description.paths[path][method].parameters.find((parameter) => parameter.name === name).schema);

/** The document leaves out a default that is null. */
export const defaults = (model, names) =>
  Object.fromEntries(names.map((name) => [name, structuredClone(fieldSchema(model, name).default ?? null)]));

/** The `min` and `max` of an input for a number field. `convert` gives them in the input's unit. */
export function bounds(model, name, convert = (limit) => limit) {
  const { minimum, maximum } = fieldSchema(model, name);
  return { min: minimum && convert(minimum), max: maximum && convert(maximum) };
}

export const largestPage = (path) => parameterSchema("get", path, "limit").maximum;
