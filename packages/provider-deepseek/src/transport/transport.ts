import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";

export interface HttpRequest {
  method: "GET" | "POST";
  path: string;
  headers: Record<string, string>;
  body?: Buffer | string;
  signal: AbortSignal;
}

export interface HttpResponse {
  statusCode: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** Connections to one origin. A new one is opened only when all the others are busy. */
export interface Transport {
  /** Rejects when no reply begins. Only connecting has a time limit, since keep-alive comments would defeat any other. */
  request(request: HttpRequest): Promise<HttpResponse>;
  /** Drops every connection, and with them the requests under way. */
  close(): Promise<void>;
}

export const CONNECT_TIMEOUT_MS = 10_000;
/** Long enough to outlast a test run between two turns. A shorter hint from the server wins. */
export const KEEP_ALIVE_MS = 300_000;
