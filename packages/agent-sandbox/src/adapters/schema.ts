import { type Tool, toolDefinition } from "@understudy/agent-loop";

/** The parts of Standard Schema and Standard JSON Schema that SDKs use. */
export interface ArgumentSchema {
  "~standard": {
    version: 1;
    vendor: string;
    validate(value: unknown): { value: unknown };
    jsonSchema: { input(): Record<string, unknown>; output(): Record<string, unknown> };
  };
}

/** Describes the arguments but lets anything through, since the call itself repairs and then validates them. */
export function argumentSchema(tool: Tool): ArgumentSchema {
  // A copy each time, because SDKs add keywords to what they are given.
  const describe = () => toolDefinition(tool).parameters;
  return {
    "~standard": {
      version: 1,
      vendor: "understudy",
      validate: (value) => ({ value }),
      jsonSchema: { input: describe, output: describe },
    },
  };
}
