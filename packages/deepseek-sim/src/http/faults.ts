import { type ApiError, begin, type Exchange, send, sendError } from "./exchange.js";

const failWith = (error: ApiError) => (exchange: Exchange) => sendError(exchange, error);

const htmlPage = (status: number, title: string) => (exchange: Exchange) =>
  send(
    exchange,
    status,
    "text/html",
    `<html><head><title>${title}</title></head><body><h1>${title}</h1></body></html>`,
  );

/** The failures that any route can give. */
export const httpFaults = {
  unauthorized: (exchange) =>
    sendError(exchange, {
      status: 401,
      type: "authentication_error",
      message: `Authentication Fails, Your api key: ****${exchange.record.headers.authorization?.slice(-4)} is invalid`,
    }),
  unauthorized_plain: (exchange) => send(exchange, 401, "text/plain", "Authentication Fails (governor)"),
  insufficient_balance: failWith({ status: 402, type: "unknown_error", message: "Insufficient Balance" }),
  request_timeout: failWith({ status: 408, message: "Request Timeout" }),
  payload_too_large: htmlPage(413, "413 Request Entity Too Large"),
  server_error: failWith({
    status: 500,
    type: "internal_error",
    code: "internal_error",
    message: "Internal Server Error",
  }),
  html_error: htmlPage(502, "502 Bad Gateway"),
  overloaded: failWith({
    status: 503,
    type: "service_unavailable_error",
    code: "service_unavailable_error",
    message: "Service is too busy. We advise users to temporarily switch to alternative LLM API service providers.",
  }),
  gateway_timeout: htmlPage(504, "504 Gateway Time-out"),
  // It points back at the simulator, so a client that follows it shows up in `requests`.
  redirect: (exchange) => {
    begin(exchange, 307, { location: `http://${exchange.record.headers.host}/redirected`, "content-length": 0 });
    exchange.response.end();
  },
  html_page: htmlPage(200, "Sign in to this network"),
  connection_reset: ({ response }) => void response.socket?.resetAndDestroy(),
  no_response: () => {},
} satisfies Record<string, (exchange: Exchange) => void>;

export function namesOf<Name extends string>(table: Record<Name, unknown>): readonly Name[] {
  return Object.keys(table) as Name[];
}
