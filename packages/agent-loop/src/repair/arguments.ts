import { isDeepStrictEqual } from "node:util";
import { abbreviate, type Fields, failure, isFields, type Outcome, parseJson } from "@understudy/base";
import type * as z from "zod";
import { inputJsonSchema, type JsonSchema } from "../schema/definition.js";
import { foldName, isBlank } from "../schema/fields.js";
import type { Tool } from "../tool.js";
import { coerceFields, undisguise } from "./coerce.js";
import { renameFields } from "./field-names.js";

/** `fields` is the very object that was given when nothing in it changed. */
export type Repaired<Input> = Outcome<{ input: Input; fields: Fields; note?: string }>;

const WRAPPERS = ["arguments", "args", "input", "parameters", "params"];
/** Other agents' tools take these for display only. */
const REMARKS = ["description", "explanation", "reason", "justification", "instruction", "thought"];

function unwrap(given: Fields, schema: JsonSchema): Fields {
  const names = Object.keys(given);
  if (!schema.properties || names.some((name) => Object.hasOwn(schema.properties ?? {}, name))) return given;
  const [wrapper, ...others] = names.filter((name) => name !== "name");
  if (wrapper === undefined || others.length > 0 || !WRAPPERS.includes(wrapper)) return given;
  const value = given[wrapper];
  const inner = typeof value === "string" ? parseJson(value) : value;
  return isFields(inner) ? inner : given;
}

const listNames = (names: readonly string[]): string => abbreviate(names.join(", "), 200) || "nothing";

function invalid(problems: readonly string[], given: Fields, schema: JsonSchema): Repaired<never> {
  const expected = Object.keys(schema.properties ?? {}).map((name) =>
    schema.required?.includes(name) ? name : `${name}?`,
  );
  const cause = abbreviate(problems.join("; "), 600);
  const message = `Not run: ${cause}. Received: ${listNames(Object.keys(given))}. Expected: ${listNames(expected)}.`;
  return failure("invalid_arguments", message);
}

const describeIssue = (issue: z.core.$ZodIssue): string =>
  issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message;

/**
 * Validates arguments, and repairs the fields that fail. An unknown field such as `append` or `dry_run`
 * may change what a call means, so it stops a call that has effects and is pointed out in any other.
 */
export function repairArguments<Input>(tool: Tool<Input>, given: Fields, hasEffects: boolean): Repaired<Input> {
  const { verbatim = [], unlistedForm: form } = tool;
  const schema = inputJsonSchema(tool);
  const unwrapped = unwrap(given, schema);
  if (form && !isBlank(unwrapped[form.when])) {
    return repairArguments({ ...tool, inputSchema: form.inputSchema, unlistedForm: undefined }, given, hasEffects);
  }
  const renamed = renameFields(unwrapped, schema, tool);
  const ignored = Object.entries(renamed.unknown)
    .filter(([name, value]) => !isBlank(value) && value !== false && !REMARKS.includes(foldName(name)))
    .map(([name]) => name);
  if (ignored.length > 0 && (hasEffects || tool.needsEveryArgument))
    return invalid([`cannot use ${listNames(ignored)}`], unwrapped, schema);

  let fields = undisguise(renamed.fields, schema, verbatim);
  let parsed = tool.inputSchema.safeParse(fields);
  if (!parsed.success) {
    const failing = new Set(parsed.error.issues.flatMap((issue) => issue.path.slice(0, 1)));
    fields = coerceFields(fields, schema, failing, verbatim);
    parsed = tool.inputSchema.safeParse(fields);
  }
  if (!parsed.success) return invalid(parsed.error.issues.map(describeIssue), unwrapped, schema);
  if (isDeepStrictEqual(fields, given)) return { ok: true, input: parsed.data, fields: given };

  const changed = Object.keys(fields).filter((name) => !isDeepStrictEqual(fields[name], unwrapped[name]));
  const notes = [
    ...(changed.length > 0 ? [`Repaired arguments: ${listNames(changed)}.`] : []),
    ...(ignored.length > 0 ? [`Ignored unknown arguments: ${listNames(ignored)}.`] : []),
  ];
  return { ok: true, input: parsed.data, fields, ...(notes.length > 0 && { note: notes.join(" ") }) };
}
