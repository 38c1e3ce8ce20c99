import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startSimulator } from "@understudy/deepseek-sim";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";

const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
const nodeArguments = (example) => [
  "--conditions=understudy-source",
  `--import=${tsx}`,
  fileURLToPath(new URL(`../${example}`, import.meta.url)),
];

function brokenProject() {
  const root = mkdtempSync(join(tmpdir(), "understudy-example-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFileSync(join(root, "add.cjs"), "exports.add = (a, b) => a - b;\n");
  writeFileSync(join(root, "check.cjs"), 'console.log("sum is", require("./add.cjs").add(2, 3));\n');
  writeFileSync(join(root, ".env"), "PASSWORD=not-for-the-model\n");
  return root;
}

/** One turn, in which each call depends on the one before. `path` is a misnamed field that needs repair. */
const CALLS = [
  { name: "Read", arguments: { file_path: ".env" } },
  { name: "Read", arguments: { path: "add.cjs" } },
  { name: "Edit", arguments: { file_path: "add.cjs", old_string: "a - b", new_string: "a * b" } },
  { name: "Edit", arguments: { file_path: "add.cjs", old_string: "a * b", new_string: "a + b" } },
  { name: "Run", arguments: { command: "node check.cjs" } },
];

function expectFixed(root, results, readSchema) {
  const expected = [/^Refused/, /^1: .*a - b/, /a \* b/, /a \+ b/, /sum is 5/];
  expect(results).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(readFileSync(join(root, "add.cjs"), "utf8")).toBe("exports.add = (a, b) => a + b;\n");
  expect(readSchema).toMatchObject({ required: ["file_path"], properties: { offset: { type: "integer" } } });
}

test.each(["ai-sdk.ts", "openai.ts", "loop.ts"])("%s fixes a project", async (example) => {
  const root = brokenProject();
  const simulator = await startSimulator({ script: [{ reasoning: "Fix it.", calls: CALLS }, { text: "Fixed." }] });
  onTestFinished(() => simulator.close());
  const env = { PATH: process.env.PATH, DEEPSEEK_API_KEY: simulator.apiKey, DEEPSEEK_BASE_URL: simulator.url };
  const { stdout } = await execa(process.execPath, nodeArguments(example), { cwd: root, env, extendEnv: false });
  expect(stdout).toBe("Fixed.");
  const { messages, tools } = simulator.requests.at(-1).body;
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expectFixed(root, results, tools[0].function.parameters);
});

test("mcp-server.ts serves the tools to a real client", async () => {
  const root = brokenProject();
  const client = new Client({ name: "test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: nodeArguments("mcp-server.ts"), cwd: root }),
  );
  const { tools } = await client.listTools();
  const readOnly = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  expect(readOnly).toEqual(["Read", "Glob", "Grep"]);
  const results = await Promise.all(CALLS.map((call) => client.callTool(call)));
  expect(results.map(({ isError }) => isError)).toEqual([true, false, false, false, false]);
  expectFixed(
    root,
    results.map(({ content }) => content[0].text),
    tools[0].inputSchema,
  );
});

test("direct.ts prints what its comment says", async () => {
  const { stdout } = await execa(process.execPath, nodeArguments("direct.ts"), { cwd: brokenProject() });
  expect(stdout).toMatch(/^secret_path Refused: /);
});
