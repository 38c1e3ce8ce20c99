import type { Outcome } from "@understudy/base";
import type * as z from "zod";

export interface CallContext {
  /** Aborts when the host cancels the call or goes away. */
  signal: AbortSignal;
  /** The host's `clientInfo.name`. */
  client?: string;
  /** Present when the call becomes a task if it lasts, so that the host's limit on a call does not apply. */
  task?: { isCancelled(): boolean };
  /** Sends a progress notification, if the host asked for them. */
  progress(message: string): void;
}

/** A failure becomes `isError` with the text `{"error":{"code","message"}}`, masked and bounded. */
export type Reply<Value = object> = Outcome<{ value: Value }>;

export interface ToolAnnotations {
  readOnlyHint: boolean;
  destructiveHint?: boolean;
  openWorldHint: boolean;
}

export interface ServerTool<Input = unknown> {
  name: string;
  title?: string;
  description: string;
  /** A flat object. Nulls count as absent, and values that arrive as JSON text are parsed. */
  inputSchema: z.ZodType<Input>;
  outputSchema?: z.ZodType;
  annotations: ToolAnnotations;
  /** A long call is served as an MCP task to a host that takes one. */
  mayLast?: boolean;
  call(input: Input, context: CallContext): Promise<Reply>;
}

/** Only ties the type of `call`'s input to the schema. */
export const defineTool = <Input>(tool: ServerTool<Input>): ServerTool<Input> => tool;
