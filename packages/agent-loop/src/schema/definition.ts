import * as z from "zod";
import type { ToolDefinition } from "../model.js";
import type { Tool } from "../tool.js";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const OBVIOUS_DEFAULTS = new Set(["false", '""', "[]", "{}"]);

/** Every byte of a schema is sent on every turn, so what a model would assume anyway is left out. */
function dropNoise(schema: JsonSchema): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.exclusiveMinimum === 0) delete schema.exclusiveMinimum;
  if (schema.minLength === 1) delete schema.minLength;
  if (schema.minItems === 1) delete schema.minItems;
  if (OBVIOUS_DEFAULTS.has(JSON.stringify(schema.default))) delete schema.default;
  // Anything but `false` marks an object that takes keys of the model's choosing, which does inform.
  if (schema.additionalProperties === false) delete schema.additionalProperties;
}

/** A zod schema never changes, and converting one takes longer than most calls do. */
const converted = new WeakMap<Tool["inputSchema"], JsonSchema>();

/** The result is shared, and must not be changed. */
export function inputJsonSchema({ inputSchema }: Tool): JsonSchema {
  const known = converted.get(inputSchema);
  if (known) return known;
  const { $schema: _dialect, ...schema } = z.toJSONSchema(inputSchema, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => dropNoise(jsonSchema),
  });
  converted.set(inputSchema, schema);
  return schema;
}

/** A tool as a model is shown it. The same tool always gives the same bytes, which keeps the prefix cache warm. */
export function toolDefinition(tool: Tool): ToolDefinition & { parameters: JsonSchema } {
  return { name: tool.name, description: tool.description, parameters: structuredClone(inputJsonSchema(tool)) };
}
