export type { WebFailure, WebReply } from "./reply.js";
export { createWeb, type Web, type WebSpec } from "./web.js";
