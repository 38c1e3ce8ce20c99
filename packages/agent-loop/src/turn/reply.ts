import { randomUUID } from "node:crypto";
import type { PreparedCall, Toolbox } from "../calls/toolbox.js";
import type { AssistantMessage } from "../model.js";
import { findLeak } from "./leaked-markup.js";

export interface Reply {
  /** The reply as history keeps it. */
  message: AssistantMessage;
  calls: PreparedCall[];
  /** Why a reply with no call cannot stand as an answer. */
  flaw?: "leaked" | "cutOff" | "empty";
}

/** Makes a reply safe to run and to send back: calls repaired, ids unique, leaked markup recovered or removed. */
export async function readReply(given: AssistantMessage, cutOff: boolean, toolbox: Toolbox): Promise<Reply> {
  const names = toolbox.definitions.map(({ name }) => name);
  const leak = given.calls.length === 0 ? findLeak(given.text, names) : undefined;
  const written = leak?.calls.map((call) => ({ ...call, id: "" })) ?? given.calls;

  const ids = new Set([""]);
  const calls: PreparedCall[] = [];
  for (const call of written) {
    const id = ids.has(call.id) ? `call_${randomUUID().replaceAll("-", "")}` : call.id;
    ids.add(id);
    // A server may close the JSON of a cut-off call itself, so the last call is not trusted even when it parses.
    calls.push(await toolbox.prepare({ ...call, id }, cutOff && calls.length === written.length - 1));
  }

  const message = { ...given, text: leak?.text ?? given.text, calls: calls.map(({ call }) => call) };
  if (calls.length > 0) return { message, calls };
  if (cutOff || leak) return { message, calls, flaw: cutOff ? "cutOff" : "leaked" };
  return message.text.trim() === "" ? { message, calls, flaw: "empty" } : { message, calls };
}
