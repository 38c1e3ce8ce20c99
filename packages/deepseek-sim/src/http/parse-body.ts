import { isUtf8 } from "node:buffer";
import type * as z from "zod";
import type { Exchange } from "./exchange.js";

export type ParsedBody<Body> = { ok: true; body: Body } | { ok: false; stage: "syntax" | "shape"; detail: string };

const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/;

/** Reads a body as the service's JSON library does, in its words. Positions are approximate. */
export function parseBody<Body>({ raw, record }: Exchange, schema: z.ZodType<Body>): ParsedBody<Body> {
  const refuse = (stage: "syntax" | "shape", problem: string, column = raw.length) =>
    ({ ok: false, stage, detail: `${problem} at line 1 column ${column}` }) as const;
  if (!isUtf8(raw)) return refuse("syntax", "invalid unicode code point");
  const text = raw.toString();
  try {
    record.body = JSON.parse(text);
  } catch {
    return refuse("syntax", "expected value", 1);
  }
  const escapeAt = text.search(SURROGATE_ESCAPE);
  const loneSurrogate = escapeAt >= 0 && findLoneSurrogate(record.body, []);
  if (loneSurrogate) return refuse("syntax", loneSurrogate, escapeAt + 7);
  const [issue] = schema.safeParse(record.body, { reportInput: true }).error?.issues ?? [];
  // The original is kept, since the schema's copy lacks the unknown fields that a script may want to see.
  return issue ? refuse("shape", describeIssue(issue)) : { ok: true, body: record.body as Body };
}

function findLoneSurrogate(value: unknown, path: PropertyKey[]): string | undefined {
  if (typeof value === "string") {
    const lone = /\p{Surrogate}/u.exec(value)?.[0];
    if (lone === undefined) return undefined;
    return at(path, lone < "\udc00" ? "unexpected end of hex escape" : "lone leading surrogate in hex escape");
  }
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, child] of Object.entries(value)) {
    const found =
      findLoneSurrogate(key, path) ?? findLoneSurrogate(child, [...path, Array.isArray(value) ? Number(key) : key]);
    if (found) return found;
  }
  return undefined;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const { path, input } = issue;
  if (input === undefined) return at(path.slice(0, -1), `missing field \`${String(path.at(-1))}\``);
  if (issue.code === "invalid_value") {
    const expected = issue.values.map((value) => `\`${String(value)}\``).join(", ");
    return at(path, `unknown variant \`${String(input)}\`, expected one of ${expected}`);
  }
  const expected = issue.code === "invalid_type" ? issue.expected : "another type";
  return at(path, `invalid type: ${JSON.stringify(input).slice(0, 80)}, expected ${expected}`);
}

function at(path: PropertyKey[], problem: string): string {
  const place = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  return place ? `${place.replace(/^\./, "")}: ${problem}` : problem;
}
