import type { JsonSchema } from "../calls/definition.js";
import { renameFields } from "./field-names.js";
import { type Fields, isBlank, isFields, isFileContent, isPathField, parseJson } from "./fields.js";

const variants = (schema: JsonSchema): JsonSchema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(variants) ?? [schema];

const variantOf = (schema: JsonSchema, ...types: string[]): JsonSchema | undefined =>
  variants(schema).find((variant) => [variant.type].flat().some((type) => type !== undefined && types.includes(type)));

const asSchema = (value: unknown): JsonSchema => (isFields(value) ? value : {});

function coerceString(text: string, schema: JsonSchema): unknown {
  const word = text.trim().toLowerCase();
  const choices = variants(schema).flatMap((variant) => variant.enum ?? []);
  const choice = choices.find((candidate) => String(candidate).toLowerCase() === word);
  if (choice !== undefined) return choice;
  if (variantOf(schema, "string")) return text;
  if (variantOf(schema, "integer", "number") && /^-?\d+(?:\.\d+)?$/.test(word)) return Number(word);
  if (variantOf(schema, "boolean") && (word === "true" || word === "false")) return word === "true";
  const parsed = parseJson(text);
  if (typeof parsed === "object") return coerce(parsed, schema);
  // A broken list is not one item.
  return variantOf(schema, "array") && !/^\[\s*["']/.test(word) ? coerce([text], schema) : text;
}

function coerce(value: unknown, schema: JsonSchema): unknown {
  if (typeof value === "string") return coerceString(value, schema);
  const list = variantOf(schema, "array");
  if (Array.isArray(value)) {
    if (list) return value.map((item) => coerce(item, asSchema(list.items)));
    return value.length === 1 ? coerce(value[0], schema) : value;
  }
  if (isFields(value)) {
    const object = variantOf(schema, "object");
    if (!object) return list ? coerce([value], schema) : value;
    const { fields } = renameFields(value, object);
    return coerceFields(fields, object, new Set(Object.keys(fields)));
  }
  const wantsText = variantOf(schema, "string") && !variantOf(schema, "integer", "number");
  return typeof value === "number" && wantsText ? String(value) : value;
}

/** Gives the `failing` fields the types that the schema asks for, and drops those that stand for "none". */
export function coerceFields(fields: Fields, schema: JsonSchema, failing: ReadonlySet<PropertyKey>): Fields {
  const entries = Object.entries(fields).flatMap(([name, value]) => {
    if (!failing.has(name) || isFileContent(name)) return [[name, value]];
    const property = asSchema(schema.properties?.[name]);
    const required = schema.required?.includes(name);
    if (required && isBlank(value) && variantOf(property, "array")) return [[name, []]];
    const coerced = isBlank(value) ? value : coerce(value, property);
    return isBlank(coerced) && !required ? [] : [[name, coerced]];
  });
  return Object.fromEntries(entries);
}

const AUTOLINK = /\[([^[\]]+)\]\((?:https?:\/\/)?\1\)/g;

/** Two slips pass as valid strings: a file name turned into a link to itself, and a list sent as its JSON text. */
export function undisguise(fields: Fields, schema: JsonSchema): Fields {
  const entries = Object.entries(fields).map(([name, value]) => {
    if (typeof value !== "string" || isFileContent(name) || !value.includes("[")) return [name, value];
    const list = variantOf(asSchema(schema.properties?.[name]), "array") && parseJson(value);
    if (Array.isArray(list)) return [name, list];
    return [name, isPathField(name) ? value.replace(AUTOLINK, "$1") : value];
  });
  return Object.fromEntries(entries);
}
