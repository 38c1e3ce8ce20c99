import type * as z from "zod";

export interface ToolResult<Data = unknown> {
  /** What the model reads. */
  text: string;
  /** The same outcome for programs, never sent to the model. A command gives its `exitCode` here. */
  data?: Data;
  /** A stable code, present when the call was refused or failed. */
  error?: string;
}

export interface ToolContext {
  signal?: AbortSignal;
}

export interface Tool<Input = unknown, Data = unknown> {
  name: string;
  description: string;
  inputSchema: z.ZodType<Input>;
  /** Read-only calls of one turn run together; all others run in order. */
  readOnly: boolean;
  /** One short line for the ledger and for progress, such as `R src/app.ts`. */
  describe(input: Input): string;
  execute(input: Input, context: ToolContext): Promise<ToolResult<Data>>;
}
