import { abbreviate, omissionMarker } from "@understudy/base";
import type { Message, ToolCall } from "../model.js";
import { isNotice } from "../text/notices.js";
import { weighText } from "./weight.js";

const HEADER =
  "[Ledger] Earlier turns were removed to save space. Read again only what you still need. Each call => how its result began:";
const GAP = "- (more, before these)";
/** A masked result is shorter than this, so masking it again changes nothing. */
const WORTH_MASKING = 300;

const oneLine = (text: string, max: number): string => abbreviate(text.trim(), max).replace(/\s+/g, " ");

/** A result's opening usually says how the call went, which spares a repeat just to find that out. */
export function maskResult(message: Message): Message {
  if (message.role !== "tool" || message.text.length < WORTH_MASKING) return message;
  const gist = oneLine(message.text, 100);
  return { ...message, text: `${gist} ${omissionMarker(message.text.length - gist.length)}` };
}

/** One line for each call of a removed turn. An earlier ledger hands on its lines. */
export function ledgerLines(turn: readonly Message[], describe: (call: ToolCall) => string): string[] {
  const [first] = turn;
  if (first === undefined || isNotice(first)) return [];
  if (first.text.startsWith(HEADER) && first.role === "user") return first.text.split("\n").slice(1);
  if (first.role !== "assistant") return [`- You were told: ${oneLine(first.text, 400)}`];
  if (first.calls.length === 0) return [`- You said: ${oneLine(first.text, 200)}`];
  const results = new Map(turn.flatMap((message) => (message.role === "tool" ? [[message.callId, message.text]] : [])));
  return first.calls.map((call) => `- ${oneLine(describe(call), 120)} => ${oneLine(results.get(call.id) ?? "", 60)}`);
}

/** The latest lines that weigh at most `limit`. */
export function ledgerMessage(lines: readonly string[], limit: number): Message {
  let room = limit - weighText(`${HEADER}\n${GAP}`);
  const lastLost = lines.findLastIndex((line) => {
    room -= weighText(`\n${line}`);
    return room < 0;
  });
  return { role: "user", text: [HEADER, ...(lastLost >= 0 ? [GAP] : []), ...lines.slice(lastLost + 1)].join("\n") };
}
