import type * as z from "zod";

export interface ToolResult<Data = unknown> {
  /** What the model reads. */
  text: string;
  /** The same outcome for programs, never sent to the model. */
  data?: Data;
  /** A stable code, present when the call was refused or failed. */
  error?: string;
  /** The call worked, but what it ran did not succeed, as when tests fail. The model must see this before it finishes. */
  unsuccessful?: boolean;
}

export interface ToolContext {
  signal?: AbortSignal;
}

/** What other agents call a tool and its arguments. Names match whatever their case, spaces, `_` and `-`. */
export interface ToolAliases {
  /** `when` is for a tool of several uses: those arguments select this use, and are then dropped. */
  names?: readonly (string | { name: string; when: Readonly<Record<string, string>> })[];
  /** Other names for each argument. Where a name fits two arguments, the earlier wins. */
  fields?: Readonly<Record<string, readonly string[]>>;
  /** Turns an argument in other units into the tool's own. `name` is in lower case, without spaces, `_` or `-`. */
  convert?(name: string, value: unknown, known: Readonly<Record<string, unknown>>): Record<string, unknown> | undefined;
}

export interface Tool<Input = unknown, Data = unknown> {
  name: string;
  description: string;
  inputSchema: z.ZodType<Input>;
  /** Read-only calls of one turn run together; all others run in order. */
  readOnly: boolean;
  /** An unknown argument stops a call that has effects. With this it stops any call, since the answer could mislead. */
  needsEveryArgument?: boolean;
  aliases?: ToolAliases;
  /** Another form of call, which is accepted but never shown to the model. A call with the argument `when` has it. */
  unlistedForm?: { when: string; inputSchema: z.ZodType<Input> };
  /** Arguments whose value no repair may alter, such as the text of a file. */
  verbatim?: readonly string[];
  /** What a call is about, in one short line without the tool's name, such as `src/app.ts`. */
  describe(input: Input): string;
  execute(input: Input, context: ToolContext): Promise<ToolResult<Data>>;
}
