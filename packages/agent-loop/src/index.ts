export { abbreviate, addsOmissionMarker, keepHead, keepHeadAndTail } from "@understudy/base";
export { callTool } from "./calls/call-tool.js";
export type * from "./events.js";
export type * from "./model.js";
export { runLoop } from "./run-loop.js";
export { toolDefinition } from "./schema/definition.js";
export type * from "./spec.js";
export type * from "./tool.js";
