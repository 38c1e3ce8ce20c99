import { expect, test } from "vitest";
import { CHECK, SUM_PROJECT } from "../support/project.js";
import { serve } from "../support/stage.js";
import { finish, fixSum, run } from "../support/steps.js";

test.each(["v1", "v2"])("four tools, listed small, flat and honestly annotated (%s)", async (sdk) => {
  const { client } = await serve([], { sdk });
  const listed = await client.listTools();
  expect(JSON.stringify(listed).length).toBeLessThan(5800);
  expect(listed.tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ["delegate_to_deepseek", false],
    ["deepseek_job", true],
    ["deepseek_job_action", false],
    ["deepseek_health", true],
  ]);
  expect(listed.tools[0].inputSchema.required).toEqual(["objective"]);
  expect(JSON.stringify(listed.tools)).not.toMatch(/"(oneOf|allOf|\$ref)"/);
  expect(listed.tools.filter(({ inputSchema }) => inputSchema.anyOf)).toEqual([]);
  for (const field of listed.tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties))) {
    expect(field).toMatchObject({ type: expect.not.stringContaining("object"), description: expect.any(String) });
  }
  const [opening] = client.getInstructions().split("\n");
  expect(opening).toContain("delegate_to_deepseek");
  expect(opening.length).toBeLessThanOrEqual(250);
});

test("arguments that arrive as JSON text or null are understood", async () => {
  const { delegate } = await serve([fixSum, finish()]);
  const result = await delegate({
    objective: "[1]",
    mode: "write",
    scope: '["src"]',
    verification: JSON.stringify([CHECK]),
    analysis: "false",
    wait_seconds: "60",
    model: null,
  });
  expect(result).toMatchObject({ status: "completed", verification: [{ argv: CHECK }] });
});

const errorOf = ({ isError, content }) => isError && JSON.parse(content[0].text).error;

test.each([
  [{}, /objective/],
  [{ objective: "  " }, /objective.*must say/],
  [{ objective: "x".repeat(100_001) }, /limit of 100000/],
  [{ objective: "x", scopes: ["src"] }, /scopes/],
  [{ objective: "x", mode: "admin" }, /mode/],
  [{ objective: "x", model: "a\nb" }, /model/],
  [{ objective: "x", verification: ["npm", "test"] }, /whole command/],
  [{ objective: "x", scope: Array(1001).fill("a") }, /limit of 1000/],
  [{ objective: "x", scope: Array(30_000).fill(0) }, /more than 20000 values/],
])("a bad request is refused with its cause (%#)", async (request, cause) => {
  const { raw, sim } = await serve([finish()]);
  expect(errorOf(await raw("delegate_to_deepseek", request))).toEqual({
    code: "INVALID_ARGUMENTS",
    message: expect.stringMatching(cause),
  });
  expect(sim.requests).toEqual([]);
});

test.each(["v1", "v2"])("a request over the size limit is refused, and the server lives (%s)", async (sdk) => {
  const { raw, health } = await serve([], { sdk });
  expect(errorOf(await raw("delegate_to_deepseek", { objective: "x".repeat(20_000_000) })).message).toMatch(
    /over the limit/,
  );
  expect((await health()).status).toBe("ok");
});

test("health reports the set-up and the usage, and warns of a tracked secret", async () => {
  const { health, delegate, repo, sim } = await serve([finish()], { files: { ...SUM_PROJECT, ".env": "A=1" } });
  await delegate({ objective: "Look." });
  const report = await health();
  expect(report).toMatchObject({
    status: "ok",
    mode: "enabled",
    model: "deepseek-flash",
    allowed_models: [],
    workspace: repo.root,
    workspace_source: ".git, found from the working directory",
    capabilities: { modes: ["read_only", "verify", "write"] },
    budgets: { max_turns: 100, max_tool_calls: 300, max_wall_seconds: 1800, max_cost_usd: 1, max_parallel_jobs: 4 },
    usage: { delegations: 1, turns: 1, since: "server start" },
    warnings: expect.arrayContaining([expect.stringMatching(/tracks secret files.*\.env/)]),
  });
  expect(JSON.stringify(report)).not.toContain(sim.apiKey);
});

test("when the chosen confinement cannot work, Run is withheld and nothing runs unconfined", async () => {
  const stage = await serve([run(CHECK), fixSum, finish()]);
  const { health, delegate } = await stage.start({
    env: { DEEPSEEK_MCP_CONFINEMENT: "bubblewrap", PATH: stage.home.root },
  });
  expect(await health()).toMatchObject({
    confinement: "unavailable",
    capabilities: { modes: ["read_only", "write"] },
    checks: { confinement: { ok: false, detail: expect.stringContaining("bubblewrap") } },
  });
  expect((await delegate({ objective: "Check.", mode: "verify" })).status).toBe("blocked");
  const result = await delegate({ objective: "Fix.", mode: "write" });
  expect(result.warnings).toContainEqual(expect.stringContaining("Run was withheld"));
  expect(stage.told(1)).not.toContain("Exit code");
});
