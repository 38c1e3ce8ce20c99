import { modelList } from "./chat/models.js";
import { createChatRoute } from "./chat/route.js";
import { type Exchange, send, sendJson } from "./http/exchange.js";
import { httpFaults } from "./http/faults.js";
import type { SimulatorOptions } from "./types.js";
import { createWebRoutes } from "./web/route.js";

type Route = (exchange: Exchange) => void | Promise<void>;

const BALANCE = {
  is_available: true,
  balance_infos: [{ currency: "USD", total_balance: "110.00", granted_balance: "10.00", topped_up_balance: "100.00" }],
};

export function createRouter(options: SimulatorOptions, apiKey: string): Route {
  const chat = createChatRoute(options);
  const web = createWebRoutes(options.web ?? {});
  const models: Route = (exchange) => sendJson(exchange, modelList(options.models ?? []));
  const routes = new Map<string, Route>([
    ["POST /chat/completions", chat],
    ["POST /v1/chat/completions", chat],
    ["GET /models", models],
    ["GET /v1/models", models],
    ["GET /user/balance", (exchange) => sendJson(exchange, BALANCE)],
    ["POST /v1/tools/search", web.search],
    ["POST /v1/tools/fetch", web.fetch],
  ]);
  return (exchange) => {
    const { method, path, headers } = exchange.record;
    if (!headers.authorization) return httpFaults.unauthorized_plain(exchange);
    if (headers.authorization !== `Bearer ${apiKey}`) return httpFaults.unauthorized(exchange);
    const route = routes.get(`${method} ${path.split("?")[0]}`);
    return route ? route(exchange) : send(exchange, 404, "text/plain", "");
  };
}
