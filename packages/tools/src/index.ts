export type { ChangeRecorder } from "@understudy/changes";
export * from "./commands/index.js";
export { createTools } from "./create-tools.js";
export * from "./options.js";
export { openWorkspace, type Workspace, type WorkspaceSpec } from "./workspace/open.js";
