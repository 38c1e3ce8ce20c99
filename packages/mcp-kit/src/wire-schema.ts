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

/** A zod schema as the Standard Schema that the SDK takes. It is only listed: `readArguments` validates. */
export function wireSchema(schema: z.ZodType) {
  return {
    "~standard": {
      version: 1 as const,
      vendor: "understudy",
      validate: (value: unknown) => ({ value }),
      jsonSchema: { input: () => listedSchema(schema, "input"), output: () => listedSchema(schema, "output") },
    },
  };
}
