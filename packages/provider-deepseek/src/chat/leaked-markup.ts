import type { ToolCall } from "@understudy/agent-loop";
import { type Fields, parseJson } from "@understudy/base";

// V4 and V4.1 differ by a space, and gateways double the bars or turn them into ASCII.
const DSML = "[｜|]{1,2} ?DSML ?[｜|]{1,2} ?";
const NAMESPACE = `(?:${DSML})?`;
const MARKUP = new RegExp(
  `</?${DSML}|<[｜|]{1,2}tool[▁_]calls?[▁_]|<(?:tool_calls?|function_calls)>|<invoke name="|<function=`,
  "g",
);
const WRAPPER = `</?${NAMESPACE}(?:tool_calls|function_calls|calls)>`;
const CALL_AS_JSON = /^(?:```(?:json)?\s*)?(?:\[\s*)?\{\s*"(?:name|tool)"\s*:\s*"[\w.-]+"\s*,\s*"(?:arg|param|input)/;
const V3_WRAPPER = /<｜(?:tool▁calls▁(?:begin|end)|end▁of▁sentence)｜>/g;
const V3_CALL =
  /^<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>([\w.-]+)\s+```json\n(.*)```|([\w.-]+)<｜tool▁sep｜>(.*))$/s;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;

export interface Leak {
  /** What the model said before the markup. */
  text: string;
  /** Empty unless the markup is complete and nothing follows it. */
  calls: Omit<ToolCall, "id">[];
}

/** The markup of V3, V3.1 and R1, which self-hosted endpoints still serve. */
function parseV3Calls(markup: string): Leak["calls"] {
  const pieces = markup.replace(V3_WRAPPER, "").trim().split("<｜tool▁call▁end｜>");
  if (pieces.pop() !== "") return [];
  const calls = pieces.map((piece) => V3_CALL.exec(piece.trim()));
  if (calls.includes(null)) return [];
  return calls.map((call) => ({ name: call?.[1] ?? call?.[3] ?? "", arguments: call?.[2] ?? call?.[4] ?? "" }));
}

function parseCalls(markup: string): Leak["calls"] {
  if (markup.startsWith("<｜tool▁call")) return parseV3Calls(markup);
  let position = 0;
  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    const match = pattern.exec(markup);
    if (match) position = pattern.lastIndex;
    return match;
  }
  const token = (source: string) => new RegExp(String.raw`\s*(?:${source})`, "y");
  const wrapper = token(WRAPPER);
  const open = token(`<${NAMESPACE}invoke name="([^"]+)">`);
  const close = token(`</${NAMESPACE}invoke>`);
  const parameter = token(`<(${NAMESPACE})parameter name="([^"]+)"(?: string="(true|false)")?>`);

  const calls: Leak["calls"] = [];
  take(wrapper);
  for (let invoke = take(open); invoke; invoke = take(open)) {
    const fields: Fields = Object.create(null);
    for (let tag = take(parameter); tag; tag = take(parameter)) {
      const [, namespace, name = "", isString] = tag;
      const closing = `</${namespace}parameter>`;
      const end = markup.indexOf(closing, position);
      if (end < 0) return [];
      const value = markup.slice(position, end);
      const parsed = isString === "false" ? parseJson(value) : undefined;
      fields[name] = parsed === undefined ? value : parsed;
      position = end + closing.length;
    }
    if (!take(close)) return [];
    calls.push({ name: invoke[1] ?? "", arguments: JSON.stringify(fields) });
  }
  take(wrapper);
  return markup.slice(position).trim() === "" ? calls : [];
}

/** Finds a call that arrived as text. Markup in a code span may be quoted from a file, so it is never run. */
export function findLeak(text: string, toolNames: readonly string[]): Leak | undefined {
  const start = text.search(MARKUP);
  if (start < 0) {
    const trimmed = text.trim();
    const called = /^(\w+) ?\(?\{\s*"/.exec(trimmed)?.[1];
    const isCall = CALL_AS_JSON.test(trimmed) || (called !== undefined && toolNames.includes(called));
    return isCall ? { text: "", calls: [] } : undefined;
  }
  const unquoted = text.replace(CODE, (code) => " ".repeat(code.length)).search(MARKUP);
  const calls = unquoted >= 0 ? parseCalls(text.slice(unquoted)) : [];
  // Prose may name a tag between backticks, but a fenced block is a call that the model tried to make.
  const fenced = text.slice(0, start).split("```").length % 2 === 0;
  const from = fenced && calls.length === 0 ? text.lastIndexOf("```", start) : unquoted;
  return from < 0 ? undefined : { text: text.slice(0, from).trimEnd(), calls };
}
