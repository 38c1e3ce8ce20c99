export { CHAT_FAULTS, type FaultName } from "./chat/faults.js";
export type { ChatBody, ChatMessage } from "./chat/request-schema.js";
export type { WireUsage } from "./chat/usage.js";
export { startSimulator } from "./server.js";
export type * from "./types.js";
export { WEB_FAULTS, type WebFaultName } from "./web/faults.js";
export { escapePunctuation } from "./web/fetch.js";
