export { callTool } from "./calls/call-tool.js";
export type * from "./events.js";
export type * from "./model.js";
export { runLoop } from "./run-loop.js";
export { toolDefinition } from "./schema/definition.js";
export type * from "./spec.js";
export { abbreviate, keepHead, keepHeadAndTail } from "./text/cut.js";
export { addsOmissionMarker } from "./text/marker.js";
export type * from "./tool.js";
