export type * from "@understudy/agent-loop";
export { runLoop } from "@understudy/agent-loop";
export { type AiSdkTool, toAiSdk } from "./adapters/ai-sdk.js";
export { registerTools, type ToolRegistry } from "./adapters/mcp.js";
export { type OpenAITool, toOpenAI } from "./adapters/openai.js";
export { createSandbox, type Sandbox } from "./create-sandbox.js";
export type { History } from "./history.js";
export type { SandboxOptions } from "./options.js";
