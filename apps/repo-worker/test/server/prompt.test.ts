import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK, SUM_PROJECT } from "../support/project.js";
import { everythingUnder, serve } from "../support/stage.js";
import { call, finish, fixSum, read, run, turn } from "../support/steps.js";

const fixedPart = ({ body }) => body.messages[0].content + JSON.stringify(body.tools);

test("prompt and tools are the same bytes for all write jobs, and at most 4,500", async () => {
  const { delegate, chats } = await serve([finish()]);
  await delegate({ objective: "One.", mode: "write" });
  await delegate({ objective: "Two.", mode: "write", scope: ["src"], analysis: true, constraints: ["Be brief."] });
  expect(fixedPart(chats()[1])).toBe(fixedPart(chats()[0]));
  expect(Buffer.byteLength(fixedPart(chats()[0]))).toBeLessThanOrEqual(4500);
});

test("the first message has the contract, the files in scope, the guide and the failing check", async () => {
  const files = { ...SUM_PROJECT, "AGENTS.md": "Use tabs.", "CLAUDE.md": "Use spaces." };
  const { delegate, told } = await serve([fixSum, finish()], { files });
  const contract = { scope: ["src"], constraints: ["Keep the API."], acceptance_criteria: ["It adds."] };
  await delegate({ objective: "Fix sum.", mode: "write", verification: [CHECK], ...contract });
  for (const part of ["Fix sum.", "Keep the API.", "It adds.", "src/sum.js", "Use tabs.", "-1 !== 5"]) {
    expect(told(0)).toContain(part);
  }
  for (const part of ["Use spaces.", "README.md"]) expect(told(0)).not.toContain(part);
});

test("an absolute scope is listed like a relative one", async () => {
  const { delegate, told, repo } = await serve([finish()]);
  await delegate({ objective: "Look.", scope: [join(repo.root, "src")] });
  expect(told(0)).toContain("Files in scope:\nsrc/sum.js\n\n");
});

test("the listing and the guide stay bounded, and the guide goes through the policy", async () => {
  const many = Array.from({ length: 3000 }, (_, n) => [`packages/part-${n % 30}/src/file-${n}.js`, ""]);
  const files = { ...Object.fromEntries(many), ".env": "KEY=hidden-value", "CLAUDE.md": "Rule.\n".repeat(50_000) };
  const { delegate, told, repo } = await serve([finish()], { files });
  symlinkSync(".env", join(repo.root, "AGENTS.md"));
  await delegate({ objective: "Look." });
  expect(told(0)).toContain("packages/part-29/src/ (100)");
  expect(told(0)).toContain("Rule.");
  expect(told(0)).not.toContain("hidden-value");
  expect(told(0).length).toBeLessThan(10_000);
});

test("no secret reaches the model, the result, the log or the record", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const files = {
    ...SUM_PROJECT,
    ".env": "PASSWORD=dotenv-value\n",
    "src/config.js": `export const token = "${token}";\n`,
    "peek.js": `import fs from "node:fs"; console.log(process.env, fs.readFileSync(".env", "utf8"));`,
  };
  const steps = [read(".env"), read("src/config.js"), turn(call("Grep", { pattern: "=" })), run("node peek.js")];
  const { delegate, sim, chats, log, stateDir } = await serve([...steps, run("git log -p"), finish()], { files });
  const result = await delegate({ objective: `Private task, key ${sim.apiKey}.`, mode: "verify" });
  expect(result.metrics.turns).toBe(6);
  const seen = [
    JSON.stringify(chats().map(({ body }) => body)),
    JSON.stringify(result),
    log(),
    everythingUnder(stateDir),
  ];
  for (const secret of [sim.apiKey, token, "dotenv-value"]) expect(seen.join("\n")).not.toContain(secret);
  await expect.poll(log).toMatch(/delegation_finished job_id=\w+ status=completed mode=verify .*turns=6/);
  expect(log()).not.toContain("Private task");
});

test("the worker is told every limit, which a request can lower but not raise", async () => {
  const { delegate, told } = await serve([finish()]);
  await delegate({ objective: "Look.", mode: "verify", max_turns: 500, max_wall_seconds: 1e6 });
  expect(told(0)).toMatch(/100 turns, 300 tool calls, 1\d{3} seconds and \$1,.* 200000 tokens\. A command gets \d+ s/);
  await delegate({ objective: "Look.", max_turns: 7, max_wall_seconds: 99, max_cost_usd: 0.2 });
  expect(told(1)).toMatch(/You have 7 turns, 300 tool calls, \d\d seconds and \$0\.2,/);
});

test.each([
  ["max_turns", 2, read("src/sum.js")],
  ["max_wall_seconds", 0.5, { fault: "stall" }],
])("a request's %s stops the job", async (budget, limit, step) => {
  const { delegate } = await serve([step]);
  const { reason } = await delegate({ objective: "Look.", [budget]: limit });
  expect(reason).toContain(`${budget} (${limit})`);
});
