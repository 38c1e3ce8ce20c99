import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { startSimulator } from "@understudy/deepseek-sim";
import { onTestFinished } from "vitest";
import { createChatModel, createClient } from "../src/index.js";

export const KEY = "sk-fake-0123456789abcdefWXYZ";
export const READ = { name: "Read", description: "Reads a file.", parameters: { type: "object", properties: {} } };

export function connect(baseUrl, options = {}) {
  const client = createClient({ baseUrl, apiKey: KEY, ...options });
  onTestFinished(() => client.close());
  return client;
}

export function chat(client, { provider = {}, ...options } = {}) {
  const model = createChatModel(client, {
    model: "deepseek-flash",
    provider: { retry_base_delay: 0, ...provider },
    ...options,
  });
  return (request = {}) =>
    model.complete({
      messages: [{ role: "user", text: "Go." }],
      tools: [READ],
      signal: new AbortController().signal,
      ...request,
    });
}

export async function simulate(options = {}) {
  const simulator = await startSimulator({ apiKey: KEY, ...options });
  onTestFinished(() => simulator.close());
  return simulator;
}

export async function scripted(script, options = {}) {
  const simulator = await simulate({ script });
  return { simulator, ask: chat(connect(simulator.url), options) };
}

/** A loopback server for what the simulator will not do: behave like somebody else. */
export async function listen(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const seen = { url: request.url, headers: request.headers, raw, body: raw ? JSON.parse(raw) : undefined };
    requests.push(seen);
    handle(seen, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = async () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { server, requests, close, url: `http://127.0.0.1:${server.address().port}` };
}

export const chunk = (delta, finish_reason = null) => ({ model: "other", choices: [{ delta, finish_reason }] });
export const frames = (...chunks) => chunks.map((item) => `data: ${JSON.stringify(item)}\n\n`).join("");
export const DONE = "data: [DONE]\n\n";
export const HELLO = frames(chunk({ content: "Hello" }, "stop")) + DONE;
