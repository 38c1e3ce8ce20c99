import { readFileSync } from "node:fs";
import type * as z from "zod";

/** Undefined when the file is missing or damaged. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}
