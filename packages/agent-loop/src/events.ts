import type { Message, Usage } from "./model.js";
import type { ToolResult } from "./tool.js";

/** Progress, metrics, the ledger and the saved conversation all derive from this one stream. */
export type LoopEvent =
  | { type: "turn_started"; turn: number }
  | { type: "billed"; usage: Usage }
  | { type: "tool_started"; name: string; action: string }
  /** `action` is the call's ledger line. Refused and malformed calls are reported too. */
  | { type: "tool_finished"; name: string; action: string; result: ToolResult }
  /** Whole turns only, so that a history saved from these events is always valid to send. */
  | { type: "history_appended"; messages: readonly Message[] }
  | { type: "history_compacted"; messages: readonly Message[] };
