import { actionSchema } from "@understudy/delegation/schemas";
import { defineTool } from "@understudy/mcp-kit";
import * as z from "zod";
import type { Handlers } from "./handlers.js";
import { delegateSchema, jobSchema } from "./request.js";

/** The four tools. `load` brings in everything behind them, which a host that only lists tools never pays for. */
export const defineTools = (load: () => Promise<Handlers>) => [
  defineTool({
    name: "delegate_to_deepseek",
    description:
      "Hand one bounded repository job (explore, explain, edit, fix, test) to a cheap sandboxed DeepSeek worker. " +
      'Use it before reading widely and, with mode "write", for routine or repetitive edits. ' +
      "Give the goal and paths, never file contents. " +
      "Returns a short summary, the changed files and diff, and the results of checks that the server ran itself. " +
      "Status completed is the server's verdict; any other has a reason. If it is running, make the call given in `next`. " +
      'To run several at once, start each with wait_seconds: 0 (writers also with isolation: "copy"), ' +
      "then collect each with deepseek_job.",
    inputSchema: delegateSchema,
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    mayLast: true,
    call: async (input, context) => (await load()).delegate(input, context),
  }),
  defineTool({
    name: "deepseek_job",
    description:
      "Wait for a delegated job and get its result, or page through its diff or log. With no job_id, list recent jobs.",
    inputSchema: jobSchema,
    annotations: { readOnlyHint: true, openWorldHint: false },
    mayLast: true,
    call: async (input, context) => (await load()).job(input, context),
  }),
  defineTool({
    name: "deepseek_job_action",
    description:
      "Cancel a delegated job, undo or redo its changes, or apply or discard an isolated job's changes. " +
      "Undo leaves files edited since untouched, as conflicts. Apply is all or nothing. Discard is final.",
    inputSchema: actionSchema,
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
    call: async (input) => (await load()).act(input),
  }),
  defineTool({
    name: "deepseek_health",
    description:
      "The worker's status, workspace, models, modes, budgets and usage so far, and the fix for any set-up fault. " +
      "Not needed before delegating.",
    inputSchema: z.object({}),
    annotations: { readOnlyHint: true, openWorldHint: false },
    call: async () => (await load()).health(),
  }),
];
