import { readdir, readFile, rm, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { MAIN, PAGE, PAGE_URL, setUp } from "./setup.js";

const SDKS = { v2: [Client, StdioClientTransport], v1: [ClientV1, TransportV1] };

async function connect(env, sdk = "v2", [command, ...args] = [process.execPath, MAIN]) {
  const [SdkClient, Transport] = SDKS[sdk];
  const client = new SdkClient({ name: "test", version: "1" });
  await client.connect(new Transport({ command, args, env, cwd: env.HOME, stderr: "ignore" }));
  onTestFinished(() => client.close());
  // Once it has the list, the client checks each reply against the tool's output schema.
  const listed = await client.listTools();
  const raw = (name, input) => client.callTool({ name, arguments: input });
  const call = async (name, input) => {
    const { content, structuredContent, isError } = await raw(name, input);
    const value = JSON.parse(content[0].text);
    expect(structuredContent).toEqual(isError ? undefined : value);
    return value;
  };
  return { client, listed, raw, call };
}

test.each(["v2", "v1"])("a host on SDK %s searches, fetches and reads", async (sdk) => {
  const { env, simulator } = await setUp({ faults: ["rate_limited"] });
  const { call, listed, client } = await connect(env, sdk);
  expect(client.getServerVersion().name).toBe("deepseek-search");
  expect(client.getInstructions().split("\n")[0].length).toBeLessThanOrEqual(250);
  expect(listed.tools.map(({ name }) => name)).toEqual(["search", "fetch", "read_result"]);
  expect(JSON.stringify(listed).length).toBeLessThan(6000);
  for (const { annotations, inputSchema } of listed.tools) {
    expect(annotations.readOnlyHint).toBe(true);
    for (const property of Object.values(inputSchema.properties)) expect(property.description).toMatch(/\w/);
  }

  expect((await call("search", { query: "guide", ori_question: null })).results[0].url).toBe(PAGE_URL);
  const focused = await call("fetch", { url: PAGE_URL, query: "How long does api.call800 wait?" });
  expect(focused.passages[0].text).toContain("It waits 800 ms.");
  expect(JSON.stringify(focused).length).toBeLessThanOrEqual(3000);
  const { result_id } = (await call("fetch", { url: PAGE_URL }))._result;
  expect(await call("read_result", { result_id })).toMatchObject({ returned_chars: 4000, next_offset: 4000 });
  expect(await call("read_result", { result_id, find: "waits 99" })).toMatchObject({ total_matches: 11 });
  expect((await call("read_result", { result_id, section: "api.call7" })).text).toContain("It waits 7 ms.");
  expect((await call("read_result", { result_id, query: "api.call9" })).passages[0].heading).toBe("api.call9()");
  expect(simulator.requests.map(({ status }) => status)).toEqual([429, 200, 200]);
});

test("a result outlives the server and needs no key, and a .env is never read", async () => {
  const { env, home, simulator } = await setUp();
  const first = await connect({ ...env, DS_API_KEY: "", DEEPSEEK_API_KEY: env.DS_API_KEY });
  const { result_id } = (await first.call("fetch", { url: PAGE_URL }))._result;
  await first.client.close();
  await writeFile(join(home, ".env"), `DS_API_KEY=${simulator.apiKey}\n`);
  const { call } = await connect({ ...env, DS_API_KEY: "" });
  let json = "";
  for (let offset = 0; offset !== null; ) {
    const page = await call("read_result", { result_id, offset, limit: 12_000 });
    json += page.text;
    offset = page.next_offset;
  }
  expect(JSON.parse(json)).toEqual(PAGE);
  expect((await call("search", { query: "x" })).error).toEqual({
    code: "TOOL_ERROR",
    message: expect.stringContaining("DS_API_KEY"),
  });
});

test("start-up sweeps expired results", async () => {
  const { env, archive, run } = await setUp();
  const { result_id } = JSON.parse((await run(["fetch", PAGE_URL, "--json"])).stdout)._result;
  const path = join(archive, result_id, "meta.json");
  await writeFile(
    path,
    JSON.stringify({ ...JSON.parse(await readFile(path, "utf8")), expires_at: "2020-01-01T00:00:00.000Z" }),
  );
  await connect(env);
  await expect.poll(() => readdir(archive), { timeout: 60_000 }).toEqual([]);
});

test("bad arguments never go upstream, and 128 emoji are not too many", async () => {
  const { env, simulator } = await setUp();
  const { raw } = await connect(env);
  const searches = [
    { query: " " },
    { query: "x".repeat(129) },
    { query: "x", count: 1.5 },
    { query: "x", localization: "en-US" },
  ];
  for (const input of searches) expect((await raw("search", input)).isError).toBe(true);
  for (const url of ["ftp://example.com", "https://user:pw@example.com", "https://"]) {
    expect((await raw("fetch", { url })).isError).toBe(true);
  }
  expect((await raw("read_result", { result_id: "../x" })).isError).toBe(true);
  expect(simulator.requests).toEqual([]);
  const accepted = await raw("search", { query: "😀".repeat(128), count: "5", allowed_domains: null, unknown: 1 });
  expect(accepted.structuredContent).toEqual({ results: [], note: "Ignored unknown arguments: unknown." });
});

test("failures are clear, and the server lives", async () => {
  const { env, archive, home } = await setUp({ faults: ["endless_body"] });
  const { call } = await connect(env);
  expect((await call("fetch", { url: PAGE_URL })).error.message).toContain("64 MiB");
  await writeFile(join(home, ".deepseek-search-mcp"), "");
  expect((await call("fetch", { url: PAGE_URL })).error).toEqual({
    code: "STORE_IO",
    message: expect.stringContaining("DS_RESULT_DIR"),
  });
  await rm(join(home, ".deepseek-search-mcp"));
  const { result_id } = (await call("fetch", { url: PAGE_URL }))._result;
  await truncate(join(archive, result_id, "data.json"), 10);
  expect((await call("read_result", { result_id })).error.code).toBe("RESULT_CORRUPT");
  expect((await call("fetch", { url: PAGE_URL, query: "api.call5" })).passages[0].heading).toBe("api.call5()");
});

test("a rejected key is not echoed, even in part", async () => {
  const { env } = await setUp();
  const { error } = await (await connect({ ...env, DS_API_KEY: "sk-fake-0000-wxyz" })).call("search", { query: "x" });
  expect(error.message).toMatch(/^API 401/);
  expect(error.message).not.toContain("wxyz");
});

test.runIf(process.platform !== "win32")("a write that fails half-way leaves nothing behind", async () => {
  const { env, archive } = await setUp();
  const { call } = await connect(env, "v2", ["sh", "-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, MAIN]);
  expect((await call("fetch", { url: PAGE_URL })).error.code).toBe("STORE_IO");
  expect(await readdir(archive)).not.toContainEqual(expect.stringMatching(/r_/));
  expect((await call("search", { query: "guide" })).results).toHaveLength(1);
  expect(await call("fetch", { url: PAGE_URL, prompt: "api.call5" })).toEqual({
    title: PAGE.title,
    passages: expect.arrayContaining([expect.objectContaining({ heading: "api.call5()" })]),
    note: expect.stringContaining("STORE_IO"),
  });
});
