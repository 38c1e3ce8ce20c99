import { failure, type Outcome } from "@understudy/base/outcome";
import type * as z from "zod";

/** Checked before the schema is, which makes an object for every bad element. */
const MAX_ELEMENTS = 20_000;
/** Text gets past the limit on the number of elements, so it has one of its own. */
const MAX_JSON_TEXT_CHARS = 100_000;
const MAX_ISSUES = 5;

function hasTooManyElements(given: object): boolean {
  const values: unknown[] = [given];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const items = Array.isArray(value) ? value : Object.values(value);
    if (values.length + items.length > MAX_ELEMENTS) return true;
    values.push(...items);
  }
  return false;
}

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
function repair(given: object, issues: readonly z.core.$ZodIssue[]): object {
  const faults = new Map(issues.map((issue) => [issue.path.join("."), issue]));
  const repaired = Object.entries(given).flatMap(([name, field]) => {
    const fault = faults.get(name);
    const isWrongKind = fault?.code === "invalid_type" || fault?.code === "invalid_value";
    if (field === null || (field === "" && isWrongKind)) return [];
    return [[name, fault?.code === "invalid_type" ? retype(field, fault.expected) : field]];
  });
  return Object.fromEntries(repaired);
}

const describeIssue = ({ path, message }: z.core.$ZodIssue) =>
  path.length > 0 ? `${path.join(".")}: ${message}` : message;

/** Validated here and not by the SDK, whose refusal is plain text. */
export function readArguments<Input>(schema: z.ZodType<Input>, given: object): Outcome<{ input: Input }> {
  const invalid = (cause: string) => failure("INVALID_ARGUMENTS", `Invalid arguments: ${cause}.`);
  if (hasTooManyElements(given)) return invalid(`they hold more than ${MAX_ELEMENTS} values`);
  const first = schema.safeParse(given);
  const parsed = first.success ? first : schema.safeParse(repair(given, first.error.issues));
  if (parsed.success) return { ok: true, input: parsed.data };
  return invalid(parsed.error.issues.slice(0, MAX_ISSUES).map(describeIssue).join("; ").replace(/\.$/, ""));
}
