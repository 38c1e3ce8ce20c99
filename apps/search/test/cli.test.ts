import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { PAGE_URL, setUp } from "./setup.js";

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
