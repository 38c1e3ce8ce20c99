import { isFields } from "@understudy/base";
import type { JsonSchema } from "./definition.js";

export const asSchema = (value: unknown): JsonSchema => (isFields(value) ? value : {});

export const variants = (schema: JsonSchema): JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(variants) ?? [schema];

/** The members of a union, or the schema itself, that take one of `types`. */
const variantsOf = (schema: JsonSchema, ...types: string[]): JsonSchema[] =>
  variants(schema).filter((variant) => [variant.type].flat().some((type) => type && types.includes(type)));

export const accepts = (schema: JsonSchema, ...types: string[]): boolean => variantsOf(schema, ...types).length > 0;

/** With several objects or lists to choose from, no repair of their insides is certain. */
export function soleVariant(schema: JsonSchema, type: "object" | "array"): JsonSchema | undefined {
  const found = variantsOf(schema, type);
  return found.length === 1 ? found[0] : undefined;
}
