export type { PlainText } from "@understudy/result-store";
export type { WebFailure, WebReply } from "./reply.js";
export { createWeb, type Web, type WebSpec } from "./web.js";
