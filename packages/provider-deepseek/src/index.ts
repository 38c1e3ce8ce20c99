export { type Balance, getBalance, listModels } from "./account/queries.js";
export { type ChatOptions, createChatModel } from "./chat/chat-model.js";
export { type Client, type ClientOptions, createClient } from "./http/client.js";
export type { ApiFailure, ApiOutcome, FailureCode } from "./http/failure.js";
export { costOf } from "./prices/cost.js";
