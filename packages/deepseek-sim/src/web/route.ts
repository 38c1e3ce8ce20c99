import { type Exchange, pause, sendError, sendJson } from "../http/exchange.js";
import { parseBody } from "../http/parse-body.js";
import type { RecordedRequest } from "../record.js";
import type { WebEndpoint } from "./endpoint.js";
import { WEB_FAULTS, type WebFaultName, webFaults } from "./faults.js";
import { fetchEndpoint } from "./fetch.js";
import type { WebOptions } from "./options.js";
import { searchEndpoint } from "./search.js";

export function createWebRoutes(options: WebOptions) {
  const { faults = [], qps = Number.POSITIVE_INFINITY, delayMs } = options;
  let served = 0;

  function nextFault(request: RecordedRequest): WebFaultName | undefined {
    const fault = typeof faults === "function" ? faults(request) : faults[served++];
    if (!fault || WEB_FAULTS.includes(fault)) return fault;
    throw new Error(`no web fault is named ${fault}; use ${WEB_FAULTS.join(", ")}`);
  }

  function route<Body>(endpoint: WebEndpoint<Body>) {
    let lastSecond: number[] = [];
    return async (exchange: Exchange): Promise<void> => {
      const { record } = exchange;
      const reject = (message: string) => sendError(exchange, { status: 400, message });
      if (!record.headers["content-type"]?.startsWith("application/json")) {
        return reject("Expected request with `Content-Type: application/json`");
      }
      const parsed = parseBody(exchange, endpoint.schema);
      if (!parsed.ok) return reject(`Invalid JSON request: ${parsed.detail}`);
      const problem = endpoint.check(parsed.body);
      if (problem) return reject(problem);
      lastSecond = lastSecond.filter((at) => record.at - at < 1000);
      if (lastSecond.length >= qps) return webFaults.rate_limited(exchange);
      lastSecond.push(record.at);
      const fault = nextFault(record);
      record.fault = fault;
      if (delayMs) await pause(exchange, delayMs);
      const answer = await endpoint.answer(parsed.body);
      if (fault) return webFaults[fault](exchange, JSON.stringify(answer ?? {}));
      return answer ? sendJson(exchange, answer) : webFaults.not_found(exchange);
    };
  }

  return { search: route(searchEndpoint(options)), fetch: route(fetchEndpoint(options)) };
}
