import { describe, expect, test } from "vitest";
import { BROKEN_SUM, CHECK, FIXED_SUM, SUM_PROJECT } from "../support/project.js";
import { serve } from "../support/stage.js";
import { call, finish, fixSum, read, remove, run, turn, write } from "../support/steps.js";

const FIX = { objective: "Fix sum.", mode: "write", verification: [CHECK] };
const toolsSent = (request) => request.body.tools.map((tool) => tool.function.name);
const endless = (request) => turn(call("Grep", { pattern: `word${request.body.messages.length}` }));

describe.each(["v1", "v2"])("with the %s client", (sdk) => {
  test("a fix comes back completed, small and verified", async () => {
    const steps = [read("README.md"), read("src/sum.js"), fixSum, run(CHECK), finish({ summary: "See src/sum.js:1." })];
    const { delegate, repo, chats } = await serve(steps, { sdk });
    const result = await delegate({ ...FIX, scope: ["src"] });
    expect(result).toMatchObject({
      status: "completed",
      summary: "See src/sum.js:1.",
      workspace: repo.root,
      changed_files: ["src/sum.js"],
      created_files: [],
      deleted_files: [],
      changed_by_commands: [],
      inspected_files: ["README.md"],
      verification: [{ argv: CHECK, exit_code: 0, exit_code_before: 1, summary: "2 passed\nFixed: adds" }],
      warnings: [],
      unresolved: [],
      assumptions: [],
      diff_stat: expect.stringContaining("src/sum.js"),
      diff: expect.stringContaining(`-${BROKEN_SUM}+${FIXED_SUM}`),
      metrics: { turns: 5, tool_calls: 4, files_read: 2, files_changed: 1, compactions: 0 },
      session_usage: { delegations: 1, turns: 5, since: "server start" },
      model: "deepseek-flash",
      confinement: expect.stringMatching(/^(bubblewrap|landlock|seatbelt)$/),
    });
    for (const absent of ["reason", "analysis", "debug_ledger"]) expect(result).not.toHaveProperty(absent);
    const billed = (field) => chats().reduce((sum, { usage }) => sum + usage[field], 0);
    expect(result.metrics.prompt_tokens).toBe(billed("prompt_tokens"));
    expect(result.metrics.cache_hit_tokens).toBe(billed("prompt_cache_hit_tokens"));
    expect(result.session_usage.total_tokens).toBe(billed("total_tokens"));
    expect(result.metrics.cost_usd).toBeGreaterThan(0);
    expect(JSON.stringify(result).length).toBeLessThan(1500);
    expect(repo.read("src/sum.js")).toBe(FIXED_SUM);
  });

  test.each([
    ["partial", [finish({ status: "partial", unresolved: ["Half is left."] })], /Half is left/],
    ["blocked", [finish({ status: "blocked", unresolved: ["No such module."] })], /No such module/],
    ["failed", [{ fault: "unauthorized" }], /key/i],
  ])("%s has a reason and still reports the work done", async (status, last, reason) => {
    const { delegate } = await serve([fixSum, ...last], { sdk });
    const result = await delegate({ objective: "Fix sum.", mode: "write" });
    expect(result).toMatchObject({ status, reason: expect.stringMatching(reason), changed_files: ["src/sum.js"] });
  });

  test("without a key the server starts and is disabled", async () => {
    const { delegate, health, chats } = await serve([finish()], { sdk, env: { DEEPSEEK_API_KEY: undefined } });
    const cause = expect.stringContaining("DEEPSEEK_API_KEY");
    expect(await health()).toMatchObject({ status: "error", mode: "disabled", error: cause });
    expect(await delegate(FIX)).toMatchObject({ status: "disabled", reason: cause, changed_files: [] });
    expect(chats()).toEqual([]);
  });

  test.each([
    ["max_turns", 3, endless],
    ["max_tool_calls", 2, endless],
    ["max_cost_usd", 0.00001, endless],
    ["max_wall_seconds", 1, { fault: "stall" }],
    ["max_context_tokens", 1000, endless],
  ])("%s ends the job as budget_exceeded", async (budget, limit, step) => {
    const { delegate } = await serve([step], { sdk, config: { budgets: { [budget]: limit } } });
    const objective = budget === "max_context_tokens" ? "Look. ".repeat(2000) : "Look.";
    const result = await delegate({ objective });
    expect(result).toMatchObject({
      status: "budget_exceeded",
      reason: expect.stringContaining(`${budget} (${limit})`),
    });
    if (budget === "max_turns") expect(result.metrics.turns).toBe(3);
    if (budget === "max_tool_calls") expect(result.metrics.tool_calls).toBe(2);
  });

  test.each([
    [undefined, ["Read", "Glob", "Grep", "Finish"]],
    ["verify", ["Read", "Glob", "Grep", "Run", "Finish"]],
    ["write", ["Read", "Glob", "Grep", "Edit", "Write", "Delete", "Move", "Run", "Finish"]],
  ])("mode %s offers its own tools", async (mode, tools) => {
    const { delegate, chats, repo } = await serve([fixSum, finish()], { sdk });
    await delegate({ objective: "Fix sum.", mode });
    expect(toolsSent(chats()[0])).toEqual(tools);
    expect(repo.read("src/sum.js")).toBe(mode === "write" ? FIXED_SUM : BROKEN_SUM);
  });

  test.each([true, false])("the lists leave out the user's own edits (git: %s)", async (git) => {
    const steps = [fixSum, write("src/new.js", "export {};\n"), read("old.txt"), remove("old.txt"), finish()];
    const { delegate, repo } = await serve(steps, { sdk, git, files: { ...SUM_PROJECT, "old.txt": "old\n" } });
    repo.write({ "README.md": "# Mine\n", "notes.txt": "mine\n", "src/sum.js": `// mine\n${BROKEN_SUM}` });
    const result = await delegate(FIX);
    expect(result).toMatchObject({
      status: "completed",
      changed_files: ["src/sum.js"],
      created_files: ["src/new.js"],
      deleted_files: ["old.txt"],
    });
    expect(result.diff).toContain("\n // mine\n");
  });
});

test.each([
  [
    "a model outside allowed_models",
    { allowed_models: ["deepseek-flash"] },
    { model: "deepseek-v4-pro" },
    /allowed_models/,
  ],
  ["write on a server that only reads", { tools: { enabled: ["Read"] } }, { mode: "write" }, /tools\.enabled/],
  ["verify without Run", { tools: { enabled: ["Read", "Edit"] } }, { mode: "verify" }, /Run is not/],
  ["a check in read_only mode", {}, { verification: [CHECK] }, /read_only/],
  ["a forbidden check", {}, { mode: "write", verification: [["npm", "install"]] }, /Refused/],
  ["an empty check", {}, { mode: "verify", verification: [[]] }, /not allowed/],
  ["a check that is not installed", {}, { mode: "write", verification: [["swift", "test"]] }, /swift/],
  ["a scope outside the workspace", {}, { mode: "write", scope: ["../other"] }, /scope/],
  ["an empty scope", {}, { mode: "write", scope: [] }, /empty scope/],
  ["an unknown job to resume", {}, { resume: "j_none" }, /no job/],
])("%s is blocked before any API call", async (_name, config, request, reason) => {
  const { delegate, sim, health } = await serve([finish()], { config });
  const result = await delegate({ objective: "Work.", ...request });
  expect(result).toMatchObject({ status: "blocked", reason: expect.stringMatching(reason) });
  expect(sim.requests).toEqual([]);
  expect((await health()).usage.delegations).toBe(0);
});

test("scope limits writes and not reads", async () => {
  const { delegate, told, repo } = await serve([read("README.md"), write("README.md", "x"), fixSum, finish()]);
  await delegate({ objective: "Fix sum.", mode: "write", scope: ["src"] });
  expect(told(1)).toContain("# Sum");
  expect(told(2)).toMatch(/^Refused.*scope/);
  expect(repo.read("README.md")).toBe("# Sum\n");
});

test("a second reply without a call is the summary", async () => {
  const { delegate, told } = await serve([{ text: "Let me see." }, { text: "It subtracts." }]);
  expect(await delegate({ objective: "Explain." })).toMatchObject({ status: "completed", summary: "It subtracts." });
  expect(told(1)).toContain("Finish");
});

test("the worker cannot claim a status that is the server's", async () => {
  const { delegate } = await serve([finish({ status: "failed" }), finish({ status: "partial" })]);
  expect(await delegate({ objective: "Explain." })).toMatchObject({ status: "partial", metrics: { turns: 2 } });
});

test("the last turn of a spent budget still carries what was learnt", async () => {
  const steps = [read("src/sum.js"), finish({ status: "partial", summary: "It subtracts." })];
  const { delegate } = await serve(steps, { env: { DEEPSEEK_MCP_MAX_TURNS: "2" } });
  expect(await delegate({ objective: "Explain." })).toMatchObject({
    status: "budget_exceeded",
    summary: "It subtracts.",
  });
});

test("a worker that repeats itself is never completed", async () => {
  const step = (request) => (/last turn/.test(request.body.messages.at(-1).content) ? finish() : read("README.md"));
  const result = await (await serve([step])).delegate({ objective: "Explain." });
  expect(result).toMatchObject({ status: "partial", reason: expect.stringContaining("repeating") });
  expect(result.metrics.turns).toBeLessThanOrEqual(9);
});

test("analysis and the ledger come on request", async () => {
  const analysis = { important_files: ["src/sum.js"], risks: ["None."] };
  const steps = [read("src/sum.js"), fixSum, run(CHECK), finish({ analysis })];
  const { delegate, told } = await serve(steps, { config: { debug: true } });
  const result = await delegate({ objective: "Map it.", mode: "write", analysis: true });
  expect(told(0)).toContain("Give analysis");
  expect(result.analysis).toEqual({ ...analysis, architecture_notes: [], dependencies: [], suggested_scope: [] });
  expect(result.debug_ledger).toEqual(["R src/sum.js", "E src/sum.js", "X node --test", "F completed"]);
});

test("model, effort and a lower cost limit come from the request; a higher limit does not", async () => {
  const { delegate, chats } = await serve([endless], { config: { effort: "max", budgets: { max_cost_usd: 0.0001 } } });
  const raised = await delegate({ objective: "Look.", model: "deepseek-v4-pro", effort: "low", max_cost_usd: 50 });
  expect(raised).toMatchObject({ model: "deepseek-v4-pro", reason: expect.stringContaining("(0.0001)") });
  expect(chats()[0].body).toMatchObject({ model: "deepseek-v4-pro", reasoning_effort: "low", max_tokens: 65536 });
  expect((await delegate({ objective: "Look.", max_cost_usd: 0.00002 })).reason).toContain("(0.00002)");
  expect(chats().at(-1).body.reasoning_effort).toBe("max");
});

test("a model without a price has no cost, and a warning", async () => {
  const { delegate } = await serve([read("src/sum.js"), finish()], { simulator: { models: ["local-model"] } });
  const result = await delegate({ objective: "Look.", model: "local-model" });
  expect(result.metrics).not.toHaveProperty("cost_usd");
  expect(result.session_usage).not.toHaveProperty("cost_usd");
  expect(result.warnings).toEqual([expect.stringMatching(/local-model.*cost limit is off/)]);
});

test("a huge job gives a result of at most 8,000 characters, with the rest counted and in the log", async () => {
  const many = `import { writeFileSync } from "node:fs";
for (let n = 0; n < 600; n++) writeFileSync("src/生成-" + n + ".js", "export {};\\n");`;
  const report = { summary: '"\u0001😀'.repeat(9000), unresolved: Array(300).fill("x".repeat(500)) };
  const { delegate, job } = await serve([run("node many.js"), finish(report)], {
    files: { ...SUM_PROJECT, "many.js": many },
  });
  const result = await delegate({ objective: "Generate.", mode: "write" });
  expect(JSON.stringify(result).length).toBeLessThanOrEqual(8000);
  expect(result.created_files.length + result.omitted.created_files).toBe(600);
  expect(result.summary.isWellFormed()).toBe(true);
  expect(result).not.toHaveProperty("diff");
  let log = "";
  for (let offset = 0; offset !== null; ) {
    const page = await job({ job_id: result.job_id, view: "log", offset });
    expect([...JSON.stringify(page)].length).toBeLessThanOrEqual(8000);
    log += page.text;
    offset = page.next_offset;
  }
  expect(JSON.parse(log.trimEnd().split("\n").at(-1)).created_files).toHaveLength(600);
});
