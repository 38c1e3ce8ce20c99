import type { IncomingHttpHeaders } from "node:http";
import type { FaultName } from "./chat/faults.js";
import type { ChatBody } from "./chat/request-schema.js";
import type { WireUsage } from "./chat/usage.js";
import type { WebFaultName } from "./web/faults.js";
import type { SearchBody } from "./web/search.js";

export interface ReplyStep {
  text?: string;
  /** Sent only when the request has thinking on. */
  reasoning?: string;
  /** String arguments are sent as they are, so they may be invalid or cut off. */
  calls?: readonly { name: string; arguments: object | string }[];
  /** By default `tool_calls` when there are calls, else `stop`. */
  finishReason?: string;
  /** The model that the reply names, when it is not the one that the request implies. */
  model?: string;
  /** Time in the queue, before the first token. */
  delayMs?: number;
  /** Time between the chunks of a streamed reply. */
  chunkDelayMs?: number;
}

export interface FaultStep {
  fault: FaultName;
  /** Adds a `Retry-After` header to an HTTP error. */
  retryAfterSeconds?: number;
}

export type Step = ReplyStep | FaultStep;

export interface RecordedRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** The parsed JSON. Absent when there is none, or with `keepBodies: false`. */
  body?: unknown;
  bytes: number;
  /** 0 until the reply starts, and for good when it never does. */
  status: number;
  /** Which connection carried it, counted from 1. */
  connection: number;
  /** When it arrived, by `performance.now()`. */
  at: number;
  usage?: WireUsage;
  fault?: FaultName | WebFaultName;
  /** The message of the error that was sent. */
  error?: string;
}

export type ChatRequest = RecordedRequest & { body: ChatBody };

/** A request that the service would reject uses no step. */
export type Script = readonly Step[] | ((request: ChatRequest) => Step | Promise<Step>);

export interface Page {
  title: string;
  content: string;
}

/** Fields of a search result, by their wire names. Missing ones are filled in; wrong types are sent as given. */
export type SearchHit = Record<string, unknown>;

export interface WebOptions {
  pages?: Record<string, Page> | ((url: string) => Page | undefined | Promise<Page | undefined>);
  /** By default, the pages in `pages` that hold a word of the query. */
  search?: readonly SearchHit[] | ((body: SearchBody) => readonly SearchHit[] | Promise<readonly SearchHit[]>);
  /** `false` serves fetched pages as documented, without the backslashes that the live service adds. */
  escape?: boolean;
  /** One for each valid request in turn, `undefined` standing for a normal reply. */
  faults?: readonly (WebFaultName | undefined)[] | ((request: RecordedRequest) => WebFaultName | undefined);
  /** Requests a second on each route, beyond which the answer is 429. Unlimited by default. */
  qps?: number;
  delayMs?: number;
}

export interface SimulatorOptions {
  script?: Script;
  web?: WebOptions;
  apiKey?: string;
  /** Model names to accept beside DeepSeek's own. */
  models?: readonly string[];
  contextTokens?: number;
  /** `false` keeps the bodies out of `requests`, for long runs. A script function still sees each one. */
  keepBodies?: boolean;
}

export interface Simulator {
  /** The origin, without a trailing slash. */
  url: string;
  apiKey: string;
  requests: RecordedRequest[];
  /** Connections accepted so far. */
  readonly connections: number;
  close(): Promise<void>;
}
