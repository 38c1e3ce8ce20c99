import type { Socket } from "node:net";
import { CONNECT_TIMEOUT_MS, KEEP_ALIVE_MS, type Transport } from "./transport.js";

function limitConnecting(socket: Socket, readyEvent: string): void {
  if (!socket.connecting) return;
  const giveUp = () => socket.destroy(new Error(`no connection within ${CONNECT_TIMEOUT_MS / 1000} s`));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  for (const event of [readyEvent, "close"]) socket.once(event, () => clearTimeout(timer));
}

/** Node's own client is already in memory, whereas loading undici and compiling its parser takes longer than a small job. */
export function openDirect(url: URL): Transport {
  const secure = url.protocol === "https:";
  // An import would read every export, and from Node 22 one of them loads undici.
  const http = secure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  const agent = new http.Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS });
  return {
    request: ({ body, signal, ...options }) =>
      new Promise((resolve, reject) => {
        const request = http.request(url.origin, { ...options, agent }, (response) =>
          resolve({ statusCode: response.statusCode ?? 0, headers: response.headers, body: response }),
        );
        // Node's `signal` option would also destroy the kept connection when the signal aborts after this request.
        const cancel = () => request.destroy(signal.reason);
        signal.addEventListener("abort", cancel);
        request
          .on("close", () => signal.removeEventListener("abort", cancel))
          .on("socket", (socket) => limitConnecting(socket, secure ? "secureConnect" : "connect"))
          .on("error", reject)
          .end(body);
      }),
    close: async () => agent.destroy(),
  };
}
