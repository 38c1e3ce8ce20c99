import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startSimulator } from "@understudy/deepseek-sim";
import { onTestFinished } from "vitest";
import { createWeb } from "../src/index.js";
import { webOptionsSchema } from "../src/options.js";
import { fetchInputSchema, readInputSchema, searchInputSchema } from "../src/schemas.js";

export const URL_A = "https://example.com/a";
export const size = (value) => [...JSON.stringify(value)].length;
export const LONG_PAGE = {
  title: "Guide",
  content: Array.from(
    { length: 200 },
    (_, n) => `## Part ${n}\n\nThe value of item${n} is ${n * 7}. ${"Filler. ".repeat(30)}`,
  ).join("\n\n"),
};

/** Calls give the reply's value, or its failure. The model helps only if it has a `script`. */
export async function setUp(upstream, { options = {}, store = {}, script } = {}) {
  const simulator = await startSimulator({ web: upstream, script });
  const folder = await mkdtemp(join(tmpdir(), "web-"));
  onTestFinished(async () => {
    await simulator.close();
    await rm(folder, { recursive: true, force: true });
  });
  const limits = webOptionsSchema.parse(options);
  const call = (method, schema) => async (input, signal) => {
    const reply = await method(schema.parse(input), signal);
    return reply.ok ? reply.value : reply;
  };
  /** Shares only the archive with the others, as another process would. */
  function reopen() {
    const web = createWeb({
      client: { baseUrl: simulator.url, apiKey: simulator.apiKey },
      store: { folder, ...store },
      options: { assist: script !== undefined, ...options },
    });
    onTestFinished(() => web.close());
    return {
      search: call(web.search, searchInputSchema),
      fetch: call(web.fetch, fetchInputSchema(limits)),
      read: call(web.read, readInputSchema(limits)),
    };
  }
  const chats = () => simulator.requests.filter(({ path }) => path.endsWith("/chat/completions"));
  return { folder, requests: simulator.requests, chats, reopen, ...reopen() };
}
