import { CLIENT_INFO_META_KEY, INVALID_REQUEST, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { failure } from "@understudy/base/outcome";
import * as z from "zod";
import { readArguments } from "./arguments.js";
import { exitWithHost } from "./life-cycle.js";
import type { Logger } from "./logger.js";
import { limitMessages, MAX_MESSAGE_BYTES } from "./message-limit.js";
import { toCallResult } from "./reply.js";
import type { CallContext, Reply, ServerTool } from "./tool.js";
import { wireSchema } from "./wire-schema.js";

export interface ServerSpec {
  name: string;
  version: string;
  instructions: string;
  tools: readonly ServerTool[];
  logger: Logger;
  /** Gets about a third of a second. */
  onExit(): Promise<void>;
}

function callContext(server: McpServer, { mcpReq }: ServerContext): CallContext {
  const progressToken = mcpReq._meta?.progressToken;
  const envelope: { [CLIENT_INFO_META_KEY]?: { name: string } } | undefined = mcpReq.envelope;
  let progress = 0;
  return {
    signal: mcpReq.signal,
    // From 2026-07-28 the client names itself in each request; before, in `initialize`.
    client: (envelope?.[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion())?.name,
    progress(message) {
      // While the host is not reading, progress would only pile up.
      if (progressToken === undefined || process.stdout.writableNeedDrain) return;
      progress += 1;
      mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, message } }).catch(() => {});
    },
  };
}

async function answer(tool: ServerTool, given: unknown, context: CallContext, logger: Logger): Promise<Reply> {
  try {
    const read = readArguments(tool.inputSchema, given ?? {});
    return read.ok ? await tool.call(read.input, context) : read;
  } catch (error) {
    logger.log("ERROR", "tool_crashed", { tool: tool.name, error: error instanceof Error ? error.stack : "" });
    return failure("TOOL_ERROR", `${tool.name} failed unexpectedly: ${String(error)}`);
  }
}

async function createServer(
  { name, version, instructions, tools, logger }: ServerSpec,
  era: string,
): Promise<McpServer> {
  // Tasks exist only from the revision of 2026-07-28, so other hosts do not wait for them to load.
  const wantsTasks = era === "modern" && tools.some(({ mayLast }) => mayLast);
  const tasks = wantsTasks ? (await import("./tasks.js")).createTasks() : undefined;
  const server = new McpServer(
    { name, version },
    { instructions, capabilities: { tools: { listChanged: false } }, extensions: tasks ? [tasks.extension] : [] },
  );
  for (const tool of tools) {
    const { title, description, annotations } = tool;
    const inputSchema = wireSchema(tool.inputSchema);
    const outputSchema = tool.outputSchema && wireSchema(tool.outputSchema);
    const definition = { title, description, annotations, inputSchema, outputSchema };
    server.registerTool(tool.name, definition, (given: unknown, request: ServerContext) => {
      const work = async (context: CallContext) =>
        toCallResult(await answer(tool, given, context, logger), logger.mask);
      const context = callContext(server, request);
      return tasks && tool.mayLast ? tasks.run(work, context, request) : work(context);
    });
  }
  return server;
}

/** Serves the tools over stdio, in whichever protocol revision the host opens with, until the host goes away. */
export function serveTools(spec: ServerSpec): void {
  // Most schemas check a handful of small messages, so compiling them costs more than it saves.
  z.config({ jitless: true });
  const onerror = (error: Error) => spec.logger.log("WARNING", "protocol_error", { error: error.name });
  const input = limitMessages((id, isToolCall) => {
    const message = `The request is over the limit of ${MAX_MESSAGE_BYTES} bytes. Send paths, not file contents.`;
    const result = { resultType: "complete", ...toCallResult(failure("INVALID_ARGUMENTS", message), spec.logger.mask) };
    const reply = isToolCall && id !== undefined ? { id, result } : { id, error: { code: INVALID_REQUEST, message } };
    transport.send({ jsonrpc: "2.0", ...reply }).catch(onerror);
  });
  const transport = new StdioServerTransport(input, process.stdout);
  // Each reply to a slow reader waits for `drain` with a listener of its own.
  process.stdout.setMaxListeners(0);
  exitWithHost(spec.onExit);
  serveStdio(({ era }) => createServer(spec, era), { transport, onerror });
  process.stdin.pipe(input, { end: false });
}
