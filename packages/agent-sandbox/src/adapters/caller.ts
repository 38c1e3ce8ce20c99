import { callTool, type Tool } from "@understudy/agent-loop";
import { createCallOrder } from "@understudy/base";

/**
 * SDKs start all the calls of a turn at once, and repairing one call's arguments can take longer than another's.
 * So each takes its place in line before anything is awaited.
 */
export function createCaller() {
  const order = createCallOrder();
  return {
    call: (tool: Tool, input: unknown, signal: AbortSignal | undefined) =>
      (tool.readOnly ? order.shared : order.alone)(() => callTool(tool, input, { signal })),
    afterAll: order.alone,
  };
}
