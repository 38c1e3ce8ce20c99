export * from "./commands/index.js";
export { createTools } from "./create-tools.js";
export * from "./options.js";
export { type Failure, failure, type Outcome } from "./outcome.js";
export { createCallOrder } from "./workspace/call-order.js";
export { isSystemError } from "./workspace/disk-errors.js";
export { openWorkspace, type Workspace, type WorkspaceSpec } from "./workspace/open.js";
export type { ChangeRecorder } from "./workspace/recorder.js";
