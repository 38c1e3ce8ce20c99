import { type Fields, isFields, parseJson } from "@understudy/base";
import type { JsonSchema } from "../schema/definition.js";
import { foldName, isBlank } from "../schema/fields.js";
import { accepts, asSchema, soleVariant } from "../schema/variants.js";
import type { Tool } from "../tool.js";

/** What a tool declares about its arguments. */
export type FieldRules = Pick<Tool, "aliases" | "verbatim">;

/** A name means the same at any depth, but conversions are written for the top. */
const rulesWithin = ({ aliases, verbatim }: FieldRules): FieldRules => ({
  aliases: { fields: aliases?.fields },
  verbatim,
});

function fieldFor(name: string, known: readonly string[], { aliases }: FieldRules): string | undefined {
  const isGiven = (candidate: string) => foldName(candidate) === foldName(name);
  return known.find(isGiven) ?? known.find((field) => aliases?.fields?.[field]?.some(isGiven));
}

function renameWithin(value: unknown, schema: JsonSchema, path: string, unknown: Fields, rules: FieldRules): unknown {
  // JSON text has names too, so it is parsed here, where an unknown one can still be refused.
  const takesNoText = !accepts(schema, "string") && accepts(schema, "array", "object", "integer", "number", "boolean");
  const parsed = typeof value === "string" && takesNoText ? parseJson(value) : undefined;
  if (typeof parsed === "object") return renameWithin(parsed, schema, path, unknown, rules);
  if (Array.isArray(value)) {
    // A lone value may come in a list.
    const items = accepts(schema, "array") ? asSchema(soleVariant(schema, "array")?.items) : schema;
    return value.map((item) => renameWithin(item, items, path, unknown, rules));
  }
  if (!isFields(value)) return value;
  const inner = renameFields(
    value,
    soleVariant(schema, "object") ?? soleVariant(asSchema(soleVariant(schema, "array")?.items), "object") ?? {},
    rules,
  );
  for (const [name, lost] of Object.entries(inner.unknown)) unknown[`${path}.${name}`] = lost;
  return inner.fields;
}

/** Moves values to the fields that the schema knows. What has no free place there comes back in `unknown`. */
export function renameFields(
  given: Fields,
  schema: JsonSchema,
  rules: FieldRules = {},
): { fields: Fields; unknown: Fields } {
  if (!schema.properties || schema.additionalProperties) return { fields: given, unknown: {} };
  const known = Object.keys(schema.properties);
  const entries = Object.entries(given);
  const fields = Object.fromEntries(entries.filter(([name]) => known.includes(name)));

  const isFree = (field: string) => (rules.verbatim?.includes(field) ? fields[field] == null : isBlank(fields[field]));
  const place = (values: Fields | undefined): boolean => {
    if (!values || Object.keys(values).some((field) => !isFree(field) && fields[field] !== values[field])) return false;
    Object.assign(fields, values);
    return true;
  };

  const unplaced = entries
    .filter(([name, value]) => {
      if (known.includes(name)) return false;
      const field = fieldFor(name, known, rules);
      return !place(field === undefined ? undefined : { [field]: value });
    })
    .filter(([name, value]) => !place(rules.aliases?.convert?.(foldName(name), value, fields)));
  const unknown = Object.fromEntries(unplaced);
  for (const [name, value] of Object.entries(fields)) {
    fields[name] = renameWithin(value, asSchema(schema.properties[name]), name, unknown, rulesWithin(rules));
  }
  return { fields, unknown };
}
