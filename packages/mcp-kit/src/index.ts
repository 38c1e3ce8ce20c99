export { createLogger, LOG_LEVELS, type Logger } from "./logger.js";
export { serveTools } from "./serve.js";
export { forTerminal } from "./terminal.js";
export { type CallContext, defineTool, type Reply, type ServerTool } from "./tool.js";
export { listedSchema } from "./wire-schema.js";
