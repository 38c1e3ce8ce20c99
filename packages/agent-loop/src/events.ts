import type { Message, Usage } from "./model.js";
import type { ToolResult } from "./tool.js";

export interface CallFacts {
  callId: string;
  /** The tool's own name, whatever the model called it. */
  name: string;
  /** From the tool's `describe`. Empty for a call whose arguments were not valid. */
  subject: string;
  /** The validated arguments, unmasked. Absent when they were not valid. */
  input?: unknown;
}

/** Progress, metrics, the ledger and the saved conversation all derive from this one stream. */
export type LoopEvent =
  | { type: "turn_started"; turn: number }
  | { type: "billed"; usage: Usage }
  | ({ type: "tool_started" } & CallFacts)
  /** Refused and malformed calls, which never start, are reported too. */
  | ({ type: "tool_finished"; result: ToolResult } & CallFacts)
  /** Whole turns only, so that a history saved from these events is always valid to send. */
  | { type: "history_appended"; messages: readonly Message[] }
  | { type: "history_compacted"; messages: readonly Message[] };
