import { begin, cutAfter, type Exchange, send, sendError } from "../http/exchange.js";
import { httpFaults, namesOf } from "../http/faults.js";

const JSON_TYPE = { "content-type": "application/json" };

/** Each gets the JSON that a normal reply would have carried. */
export const webFaults = {
  ...httpFaults,
  rate_limited: (exchange) =>
    sendError(exchange, {
      status: 429,
      type: "rate_limit_error",
      message: "Too many requests. Please pace your requests reasonably",
    }),
  forbidden: (exchange) => sendError(exchange, { status: 403, message: "The URL is refused by the security policy" }),
  not_found: (exchange) =>
    sendError(exchange, { status: 404, type: "not_found_error", message: "failed to fetch URL" }),
  missing_route: (exchange) => send(exchange, 404, "text/plain", ""),
  padded: (exchange, json) => send(exchange, 200, "application/json", `\n\n\n${json}`),
  invalid_json: (exchange, json) => send(exchange, 200, "application/json", json.slice(0, -1)),
  wrong_shape: (exchange) => send(exchange, 200, "application/json", '{"data":[]}'),
  empty_content: (exchange) => send(exchange, 200, "application/json", '{"title":"","content":"","results":[]}'),
  malformed_result: (exchange, json) =>
    send(exchange, 200, "application/json", json.replace(/^\{"results":\[(?!\])/, '$&null,{"title":7,"url":null},')),
  cut_stream: (exchange, json) => {
    begin(exchange, 200, JSON_TYPE);
    cutAfter(exchange, json.slice(0, -1));
  },
  stall: (exchange, json) => {
    begin(exchange, 200, JSON_TYPE);
    exchange.response.write(json.slice(0, -1));
  },
  endless_body: (exchange) => {
    const { response } = exchange;
    const filler = Buffer.alloc(1024 * 1024, "x");
    begin(exchange, 200, JSON_TYPE);
    response.write('{"content":"');
    response.on("drain", () => response.write(filler)).write(filler);
  },
} satisfies Record<string, (exchange: Exchange, json: string) => void>;

export const WEB_FAULTS = namesOf(webFaults);
export type WebFaultName = (typeof WEB_FAULTS)[number];
