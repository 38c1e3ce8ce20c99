export type * from "./events.js";
export type * from "./model.js";
export type * from "./spec.js";
export type * from "./tool.js";
