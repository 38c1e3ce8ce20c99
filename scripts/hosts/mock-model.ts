import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import type { Dialect } from "./host.js";
import type { Call, Scenario } from "./scenario.js";

const THINKING_MS = 500;
const withToolsSchema = z.object({ tools: z.array(z.unknown()).min(1) });

/** Plays a scenario as the host's model, on loopback. */
export async function startMockModel(dialect: Dialect, scenario: Scenario) {
  const requests: unknown[] = [];
  let failure: unknown = new Error("The host stopped before the scenario's end.");
  const ending = new AbortController();

  function nextCall(request: unknown): Call | undefined {
    // Requests without tools are the host's own, such as for a title.
    if (ending.signal.aborted || !withToolsSchema.safeParse(request).success) return undefined;
    requests.push(request);
    try {
      const step = scenario.next(dialect.lastResult(request));
      if (!step.done) return step.value;
      failure = undefined;
    } catch (error) {
      failure = error;
    }
    ending.abort();
    return undefined;
  }

  const server = createServer(async (request, response) => {
    if (request.url?.split("?")[0] !== dialect.path) return response.writeHead(404).end();
    // A real model takes time, in which the host starts its servers.
    await setTimeout(THINKING_MS);
    const events = dialect.events(nextCall(await json(request)), `call_${requests.length}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    ended: once(ending.signal, "abort"),
    assertFinished() {
      if (failure) throw failure;
    },
    close: () => server.close().closeAllConnections(),
  };
}
