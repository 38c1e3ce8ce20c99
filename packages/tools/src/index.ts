export type { ChangeRecorder } from "@understudy/changes";
export * from "./commands/index.js";
export { createTools } from "./create-tools.js";
export * from "./options.js";
export { watchSecretFiles } from "./secrets/learn.js";
export { storesPlaceholder } from "./secrets/seal.js";
export { brokenJson } from "./text/json.js";
export { openWorkspace, type Workspace, type WorkspaceSpec } from "./workspace/open.js";
