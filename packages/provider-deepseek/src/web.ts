export { type Balance, getBalance } from "./account/queries.js";
export { type Client, type ClientOptions, createClient } from "./http/client.js";
export type { ApiFailure, ApiOutcome, FailureCode } from "./http/failure.js";
export { MAX_BODY_BYTES } from "./http/request-json.js";
export type { FetchedPage, SearchResult, SearchResults } from "./web/results.js";
export { createWebApi, type SearchRequest, type WebApi } from "./web/web-api.js";
