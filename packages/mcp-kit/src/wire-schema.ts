import * as z from "zod";

/** The JSON Schema that hosts are shown, without the parts that only cost their model tokens. */
export function listedSchema(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...listed } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (io === "output") delete jsonSchema.additionalProperties;
    },
  });
  return listed;
}

/** Text gets past the limit on the number of elements, so it has one of its own. */
const MAX_JSON_TEXT_CHARS = 100_000;

function retype(value: unknown, expected: string): unknown {
  if (typeof value !== "string" || value.length > MAX_JSON_TEXT_CHARS) return value;
  if (expected === "array" && !value.trimStart().startsWith("[")) return [value];
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/**
 * Hosts send null or "" for "not given", arrays and numbers as JSON text, and one entry for a list of one.
 * Only fields that fail are touched.
 */
function validate(schema: z.ZodType, value: unknown) {
  const first = schema.safeParse(value);
  if (first.success) return { value: first.data };
  if (typeof value !== "object" || value === null) return { issues: first.error.issues };
  const faults = new Map(first.error.issues.map((issue) => [issue.path.join("."), issue]));
  const repaired = Object.entries(value).flatMap(([name, field]) => {
    const fault = faults.get(name);
    const isWrongKind = fault?.code === "invalid_type" || fault?.code === "invalid_value";
    if (field === null || (field === "" && isWrongKind)) return [];
    return [[name, fault?.code === "invalid_type" ? retype(field, fault.expected) : field]];
  });
  const second = schema.safeParse(Object.fromEntries(repaired));
  return second.success ? { value: second.data } : { issues: second.error.issues.slice(0, 5) };
}

/** A zod schema as the Standard Schema that the SDK takes. */
export function wireSchema(schema: z.ZodType) {
  return {
    "~standard": {
      version: 1 as const,
      vendor: "understudy",
      validate: (value: unknown) => validate(schema, value),
      jsonSchema: { input: () => listedSchema(schema, "input"), output: () => listedSchema(schema, "output") },
    },
  };
}
