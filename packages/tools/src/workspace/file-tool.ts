import type { Tool, ToolResult } from "@understudy/agent-loop";
import { catchDiskErrors, type Failure, failure, keepHead, type Outcome } from "@understudy/base";
import * as z from "zod";
import type { Files } from "./files.js";

export type Reply = Outcome<{ text: string; data?: unknown }>;

/** A tool that belongs to no workspace yet. */
export interface FileTool<Input> extends Omit<Tool<Input>, "execute"> {
  run(files: Files, input: Input, signal: AbortSignal | undefined): Reply | Promise<Reply>;
}

/** Room that a listing leaves for its closing notice, so that the notice is never the part cut off. */
export const NOTICE_CHARS = 400;
const LEDGER_CHARS = 200;

export const pathSchema = z.string();

export const cancelled = (): Failure => failure("cancelled", "The call was cancelled.");

/** Gives every file tool its place in the call order, and masks and bounds whatever it answers. */
export function bindFileTool<Input>({ run, ...tool }: FileTool<Input>, files: Files): Tool<Input> {
  // A file's lines come masked by the rules of their own syntax, which Edit must be able to repeat.
  const forModel = (text: string) =>
    keepHead(files.redactor.maskValues(text), files.limits.max_tool_output_chars).toWellFormed();
  const inTurn = tool.readOnly ? files.order.shared : files.order.alone;
  return {
    ...tool,
    describe: (input) => keepHead(files.redactor.mask(tool.describe(input)), LEDGER_CHARS).toWellFormed(),
    execute: (input, { signal }) =>
      inTurn(async (): Promise<ToolResult> => {
        await files.secretFiles.catchUp();
        const reply = signal?.aborted ? cancelled() : await catchDiskErrors(tool.name, () => run(files, input, signal));
        if (!reply.ok) return { text: forModel(reply.message), error: reply.code };
        return { text: forModel(reply.text), data: reply.data };
      }),
  };
}
