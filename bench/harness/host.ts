import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type Launch, start } from "./processes.js";

const ANSWER_MS = 300_000;

export interface Answer {
  id: number;
  error?: { message: string };
  result?: { tools?: unknown[]; isError?: boolean; content?: { text: string }[]; structuredContent?: unknown };
}

export type Host = Awaited<ReturnType<typeof connect>>;

/** The least that an MCP host can be: it adds no time of its own, and it can misbehave. */
export async function connect(launch: Launch) {
  const child = start(launch);
  const waiting = new Map<number, (answer: Answer | Error) => void>();
  let [lastId, log] = [0, ""];
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-2000);
  });
  // A server that has died is reported below, with its log.
  child.stdin.on("error", () => {});
  const closed = once(child, "close").then(([code, signal]) => {
    for (const settle of waiting.values()) settle(new Error(`The server ended (${code ?? signal}): ${log}`));
    return code;
  });
  createInterface({ input: child.stdout }).on("line", (line) => {
    const answer: Answer = JSON.parse(line);
    waiting.get(answer.id)?.(answer);
  });

  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method: string, params: object = {}) =>
    new Promise<Answer>((resolve, reject) => {
      assert.equal(child.exitCode ?? child.signalCode, null, `The server has ended: ${log}`);
      const id = ++lastId;
      const settle = (answer: Answer | Error) => {
        clearTimeout(timer);
        waiting.delete(id);
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      };
      const timer = setTimeout(settle, ANSWER_MS, new Error(`${method} was never answered: ${log}`));
      waiting.set(id, settle);
      send({ id, method, params });
    });
  const attempt = (name: string, input: object) => request("tools/call", { name, arguments: input });

  const clientInfo = { name: "bench", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return {
    child,
    pid: child.pid ?? 0,
    attempt,
    listTools: async () => assert.ok((await request("tools/list")).result?.tools?.length, "No tools are listed."),
    async call<Value>(name: string, input: object): Promise<Value> {
      const answer = await attempt(name, input);
      assert.ok(answer.result?.structuredContent, `${name} failed: ${textOf(answer)}`);
      return answer.result.structuredContent as Value;
    },
    async close(): Promise<void> {
      child.stdin.end();
      assert.equal(await closed, 0, `The server did not exit cleanly: ${log}`);
    },
  };
}

export const textOf = ({ error, result }: Answer): string => error?.message ?? result?.content?.[0]?.text ?? "";
