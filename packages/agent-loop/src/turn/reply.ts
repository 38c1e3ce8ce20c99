import { randomUUID } from "node:crypto";
import type { PreparedCall, Toolbox } from "../calls/toolbox.js";
import type { AssistantMessage, ModelReply } from "../model.js";

export interface PreparedReply {
  /** The reply as history keeps it. */
  message: AssistantMessage;
  calls: PreparedCall[];
  /** Why a reply with no call cannot stand as an answer. */
  flaw?: "garbledCall" | "cutOff" | "empty";
}

/** Makes a reply safe to run and to send back: calls repaired and ids unique. */
export async function readReply(
  { message: given, cutOff, garbledCall }: ModelReply,
  toolbox: Toolbox,
): Promise<PreparedReply> {
  const ids = new Set([""]);
  const calls: PreparedCall[] = [];
  for (const call of given.calls) {
    const id = ids.has(call.id) ? `call_${randomUUID().replaceAll("-", "")}` : call.id;
    ids.add(id);
    // A server may close the JSON of a cut-off call itself, so the last call is not trusted even when it parses.
    calls.push(await toolbox.prepare({ ...call, id }, cutOff && calls.length === given.calls.length - 1));
  }

  const message = { ...given, calls: calls.map(({ call }) => call) };
  if (calls.length > 0) return { message, calls };
  if (cutOff || garbledCall) return { message, calls, flaw: cutOff ? "cutOff" : "garbledCall" };
  return message.text.trim() === "" ? { message, calls, flaw: "empty" } : { message, calls };
}
