import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { PAGE, PAGE_URL, setUp } from "./setup.js";

test("searches, fetches and reads, for people and for scripts", async () => {
  const { run } = await setUp();
  expect((await run(["--version"])).stdout).toBe(manifest.version);
  expect((await run(["search", "the", "guide"])).stdout).toContain(`1. Guide \\u001b[2J\n${PAGE_URL}`);
  const { stdout } = await run(["fetch", PAGE_URL, "--query", "api.call42"]);
  expect(stdout).toMatch(/--- api\.call42\(\) \| offset \d+\n.*\n\nIt waits 42 ms/);
  const [id] = /r_[\w-]{36}/.exec(stdout);
  expect(JSON.parse((await run(["read", id, "--find", "waits 42 ", "--json"])).stdout).total_matches).toBe(1);
});

test("a failure has exit code 1 and says why", async () => {
  const { run } = await setUp();
  const missing = await run(["fetch", "https://example.com/none", "--json"]);
  expect([missing.exitCode, JSON.parse(missing.stdout).error.code]).toEqual([1, "TOOL_ERROR"]);
  expect(await run(["search", "x", "--count", "99"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("count"),
  });
  expect((await run(["search", "x", "-site:a.com"])).stderr).toContain("quote the whole query");
  expect(await run(["serach"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("unknown command") });
});

test("--check uses the network only with --live, and names each fix", async () => {
  const { run, simulator } = await setUp();
  expect((await run(["--check"])).exitCode).toBe(0);
  expect(simulator.requests).toEqual([]);
  expect(await run(["--check", "--live"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/ok +balance: \d/),
  });
  for (const [variables, finding] of [
    [{ DS_API_KEY: "" }, /FAIL key: .*DS_API_KEY/],
    [{ DS_API_KEY: "$KEY" }, /FAIL key: .*unexpanded/],
    [{ DS_API_KEY: "sk-fake-wrong" }, /FAIL balance: API 401/],
    [{ DS_RESULT_TTL_DAYS: "0" }, /FAIL settings: DS_RESULT_TTL_DAYS/],
  ]) {
    expect(await run(["--check", "--live"], variables)).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(finding),
    });
  }
});

test("a bad setting stops the server and names the variable", async () => {
  const { run } = await setUp();
  const stopped = await run([], { DS_MAX_OUTPUT_CHARS: "1023" });
  expect(stopped).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("DS_MAX_OUTPUT_CHARS") });
});

test("read prints a whole page as text, and a repeated fetch reuses the archive", async () => {
  const tiny = "https://example.com/tiny";
  const { run, simulator } = await setUp({
    pages: { [PAGE_URL]: PAGE, [tiny]: { title: "", content: "Pass --version." } },
  });
  const [id] = /r_[\w-]{36}/.exec((await run(["fetch", PAGE_URL])).stdout);
  expect((await run(["read", id])).stdout).toBe(PAGE.content);
  expect((await run(["read", id, "--limit", "20000"])).stdout).toContain(PAGE.content.slice(0, 20_000));
  const opening = (await run(["read", id, "--limit", "50"])).stdout;
  const [, offset] = /--offset (\d+)/.exec(opening);
  expect((await run(["read", id, "--offset", offset])).stdout).toBe(PAGE.content.slice(50));
  expect((await run(["--json", "fetch", PAGE_URL, "--query", "api.call7"])).stdout).toContain(`"result_id":"${id}"`);
  for (const _again of [1, 2])
    expect((await run(["fetch", tiny, "--query", "--version"])).stdout).toContain("Pass --version.");
  expect(simulator.requests).toHaveLength(2);
  await run(["fetch", tiny, "--refresh"]);
  expect(simulator.requests).toHaveLength(3);
});

test("a question is answered in one command, whose model is paid once and can be turned off", async () => {
  const { run, simulator } = await setUp({}, () => ({ text: "3" }));
  const ask = ["search", "guide", "--question", "Which is the slowest?", "--exclude-domains", "a.com,b.com"];
  ask.push("--exclude-domains", "c.com");
  expect((await run(ask, { DS_ASSIST: "off" })).stdout).not.toContain("Helped");
  expect(simulator.requests).toMatchObject([{ body: { query: "guide -site:a.com -site:b.com -site:c.com" } }]);
  expect((await run(ask)).stdout).toMatch(/^--- api.*example\.com.*Helped by deepseek-flash, for \$0\.0/s);
  expect((await run(ask)).stdout).toContain("for $0]");
  expect(simulator.requests).toHaveLength(3);
  await run(["search", "--question", "Which guide?"], { DS_ASSIST: "off" });
  expect(simulator.requests[3].body.query).toBe("Which guide?");
  expect((await run(["fetch", PAGE_URL], { DS_BLOCKED_DOMAINS: "a.com, example.com" })).stderr).toContain("block list");
});
