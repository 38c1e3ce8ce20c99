import { randomUUID } from "node:crypto";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { RecordedRequest } from "../record.js";

/** One request and the means to answer it. */
export interface Exchange {
  raw: Buffer;
  record: RecordedRequest;
  response: ServerResponse;
}

export interface ApiError {
  status: number;
  message: string;
  type?: string;
  code?: string;
}

export function begin({ record, response }: Exchange, status: number, headers: OutgoingHttpHeaders): void {
  record.status = status;
  response.writeHead(status, { "x-ds-trace-id": randomUUID().replaceAll("-", ""), ...headers });
}

export function send(exchange: Exchange, status: number, contentType: string, body: string): void {
  begin(exchange, status, { "content-type": contentType, "content-length": Buffer.byteLength(body) });
  exchange.response.end(body);
}

export function sendJson(exchange: Exchange, value: unknown): void {
  send(exchange, 200, "application/json", JSON.stringify(value));
}

export function sendError(exchange: Exchange, error: ApiError): void {
  const { status, message, type = "invalid_request_error", code = "invalid_request_error" } = error;
  exchange.record.error = message;
  const body = { error: { message: `${message} (request_id: ${randomUUID()})`, type, param: null, code } };
  send(exchange, status, status === 400 ? "application/octet-stream" : "application/json", JSON.stringify(body));
}

/** Ends early when the client leaves, so that no timer outlives its request. */
export function pause({ response }: Exchange, milliseconds: number): Promise<void> {
  if (response.destroyed) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      response.off("close", finish);
      resolve();
    };
    const timer = setTimeout(finish, milliseconds);
    response.on("close", finish);
  });
}

/** Delivers `text`, then drops the connection in the middle of the body. */
export function cutAfter({ response }: Exchange, text: string): void {
  response.write(text, () => response.destroy());
}
