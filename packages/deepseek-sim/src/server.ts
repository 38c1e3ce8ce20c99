import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { sendError } from "./http/exchange.js";
import type { RecordedRequest } from "./record.js";
import { createRouter } from "./routes.js";
import type { Simulator, SimulatorOptions } from "./types.js";

const KEEP_ALIVE_MS = 600_000;
const DEFAULT_API_KEY = "sk-simulated-key-for-loopback-only-Zq7X";

export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const { apiKey = DEFAULT_API_KEY, keepBodies = true } = options;
  const route = createRouter(options, apiKey);
  const requests: RecordedRequest[] = [];
  const connectionNumbers = new WeakMap<Socket, number>();
  let connections = 0;

  async function serve(request: IncomingMessage, response: ServerResponse, raw: Buffer): Promise<void> {
    const record: RecordedRequest = {
      method: request.method ?? "",
      path: request.url ?? "",
      headers: request.headers,
      bytes: raw.length,
      status: 0,
      connection: connectionNumbers.get(request.socket) ?? 0,
      at: performance.now(),
    };
    requests.push(record);
    const exchange = { raw, record, response };
    try {
      await route(exchange);
    } catch (error) {
      // A mistake in the script must stop the client at once, so it gets a status that nobody retries.
      const message = `Simulator error: ${error instanceof Error ? error.message : error}`;
      if (response.headersSent) response.destroy();
      else sendError(exchange, { status: 400, message });
    }
    if (!keepBodies) record.body = undefined;
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => serve(request, response, Buffer.concat(chunks)));
  });
  server.on("connection", (socket) => connectionNumbers.set(socket, ++connections));
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey,
    requests,
    get connections() {
      return connections;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
