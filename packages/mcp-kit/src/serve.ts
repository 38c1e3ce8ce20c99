import { CLIENT_INFO_META_KEY, INVALID_REQUEST, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { exitWithHost } from "./life-cycle.js";
import type { Logger } from "./logger.js";
import { limitMessages, MAX_MESSAGE_BYTES } from "./message-limit.js";
import { toCallResult } from "./reply.js";
import type { CallContext, Reply, ServerTool } from "./tool.js";
import { wireSchema } from "./wire-schema.js";

/** Checked before the schema is, which makes an object for every bad element. */
const MAX_INPUT_ELEMENTS = 20_000;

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

function createServer({ name, version, instructions, tools, logger }: ServerSpec): McpServer {
  const server = new McpServer(
    { name, version },
    { instructions, capabilities: { tools: { listChanged: false } }, maxToolInputElements: MAX_INPUT_ELEMENTS },
  );
  for (const tool of tools) {
    const { title, description, annotations } = tool;
    const inputSchema = wireSchema(tool.inputSchema);
    const outputSchema = tool.outputSchema && wireSchema(tool.outputSchema);
    const definition = { title, description, annotations, inputSchema, outputSchema };
    server.registerTool(tool.name, definition, async (input: unknown, context: ServerContext) => {
      const reply = await tool.call(input, callContext(server, context)).catch((error: unknown): Reply => {
        logger.log("ERROR", "tool_crashed", { tool: tool.name, error: error instanceof Error ? error.stack : "" });
        return { ok: false, code: "TOOL_ERROR", message: `${tool.name} failed unexpectedly: ${String(error)}` };
      });
      return toCallResult(reply, logger.mask);
    });
  }
  return server;
}

/** Serves the tools over stdio, in whichever protocol revision the host opens with, until the host goes away. */
export function serveTools(spec: ServerSpec): void {
  // Most schemas check a handful of small messages, so compiling them costs more than it saves.
  z.config({ jitless: true });
  const onerror = (error: Error) => spec.logger.log("WARNING", "protocol_error", { error: error.name });
  const input = limitMessages((id) => {
    const message = `The request is over the limit of ${MAX_MESSAGE_BYTES} bytes. Send paths, not file contents.`;
    transport.send({ jsonrpc: "2.0", id, error: { code: INVALID_REQUEST, message } }).catch(onerror);
  });
  const transport = new StdioServerTransport(input, process.stdout);
  // Each reply to a slow reader waits for `drain` with a listener of its own.
  process.stdout.setMaxListeners(0);
  exitWithHost(spec.onExit);
  serveStdio(() => createServer(spec), { transport, onerror });
  process.stdin.pipe(input, { end: false });
}
