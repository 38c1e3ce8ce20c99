import { type Fields, isFields, parseJson } from "@understudy/base";
import type { JsonSchema } from "../schema/definition.js";
import { isBlank, isPathField } from "../schema/fields.js";
import { accepts, asSchema, soleVariant, variants } from "../schema/variants.js";

function coerceString(text: string, schema: JsonSchema, verbatim: readonly string[]): unknown {
  const word = text.trim().toLowerCase();
  const choices = variants(schema).flatMap((variant) => variant.enum ?? []);
  const choice = choices.find((candidate) => String(candidate).toLowerCase() === word);
  if (choice !== undefined) return choice;
  if (accepts(schema, "string")) return text;
  if (accepts(schema, "integer", "number") && /^-?\d+(?:\.\d+)?$/.test(word)) return Number(word);
  if (accepts(schema, "boolean") && (word === "true" || word === "false")) return word === "true";
  // A broken list is not one item.
  return accepts(schema, "array") && !/^\[\s*["']/.test(word) ? coerce([text], schema, verbatim) : text;
}

function coerce(value: unknown, schema: JsonSchema, verbatim: readonly string[]): unknown {
  if (typeof value === "string") return coerceString(value, schema, verbatim);
  const list = soleVariant(schema, "array");
  if (Array.isArray(value)) {
    if (list) return value.map((item) => coerce(item, asSchema(list.items), verbatim));
    return value.length === 1 ? coerce(value[0], schema, verbatim) : value;
  }
  if (isFields(value)) {
    const object = soleVariant(schema, "object");
    if (!object) return list ? coerce([value], schema, verbatim) : value;
    return coerceFields(value, object, new Set(Object.keys(value)), verbatim);
  }
  const wantsText = accepts(schema, "string") && !accepts(schema, "integer", "number");
  return typeof value === "number" && wantsText ? String(value) : value;
}

/** Gives the `failing` fields the types that the schema asks for, and drops those that stand for "none". */
export function coerceFields(
  fields: Fields,
  schema: JsonSchema,
  failing: ReadonlySet<PropertyKey>,
  verbatim: readonly string[],
): Fields {
  const entries = Object.entries(fields).flatMap(([name, value]) => {
    if (!failing.has(name) || verbatim.includes(name)) return [[name, value]];
    const property = asSchema(schema.properties?.[name]);
    const required = schema.required?.includes(name);
    if (required && isBlank(value) && accepts(property, "array")) return [[name, []]];
    const coerced = isBlank(value) ? value : coerce(value, property, verbatim);
    return isBlank(coerced) && !required ? [] : [[name, coerced]];
  });
  return Object.fromEntries(entries);
}

const AUTOLINK = /\[([^[\]]+)\]\((?:https?:\/\/)?\1\)/g;

/** Two slips pass as valid strings: a file name turned into a link to itself, and a list sent as its JSON text. */
export function undisguise(fields: Fields, schema: JsonSchema, verbatim: readonly string[]): Fields {
  const entries = Object.entries(fields).map(([name, value]) => {
    if (typeof value !== "string" || verbatim.includes(name) || !value.includes("[")) return [name, value];
    const list = accepts(asSchema(schema.properties?.[name]), "array") && parseJson(value);
    if (Array.isArray(list)) return [name, list];
    return [name, isPathField(name) ? value.replace(AUTOLINK, "$1") : value];
  });
  return Object.fromEntries(entries);
}
