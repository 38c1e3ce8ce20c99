import type * as z from "zod";

export interface CallContext {
  /** Aborts when the host cancels the call or goes away. */
  signal: AbortSignal;
  /** The host's `clientInfo.name`. */
  client?: string;
  /** Sends a progress notification, if the host asked for them. */
  progress(message: string): void;
}

/** A failure becomes `isError` with the text `{"error":{"code","message"}}`, masked and bounded. */
export type Reply<Value = object> = { ok: true; value: Value } | { ok: false; code: string; message: string };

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
  call(input: Input, context: CallContext): Promise<Reply>;
}

/** Only ties the type of `call`'s input to the schema. */
export const defineTool = <Input>(tool: ServerTool<Input>): ServerTool<Input> => tool;
