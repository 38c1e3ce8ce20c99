import assert from "node:assert/strict";
import { createSandbox, type Sandbox } from "@understudy/agent-sandbox";
import { rgPath } from "@vscode/ripgrep";
import { duration, type Figure, ratio } from "../harness/figure.js";
import { timeProgram } from "../harness/processes.js";
import { IDLE_COMMAND, LARGE, repositoryOf, SMALL, SUM } from "../harness/repository.js";
import { medians, timed } from "../harness/timing.js";
import type { Run } from "./index.js";

async function withSandbox<Result>(root: string, use: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
  const sandbox = await createSandbox({ root, env: { PATH: process.env.PATH } });
  assert.match(sandbox.confinement ?? "", /bubblewrap|landlock|seatbelt/, sandbox.runWithheld);
  return use(sandbox).finally(sandbox.close);
}

const timeTool = (sandbox: Sandbox, name: string, input: object, expected = /./) =>
  timed(async () => {
    const { text, error } = await sandbox.call(name, input);
    assert.equal(error, undefined, text);
    assert.match(text, expected);
  });

const timeIdleCommand = (sandbox: Sandbox) => timeTool(sandbox, "Run", { command: IDLE_COMMAND }, /v\d+\.\d+/);
const timeBareCommand = () => timeProgram({ argv: IDLE_COMMAND.split(" ") });

async function measureSmall(sandbox: Sandbox): Promise<Figure[]> {
  const edit = (old_string: string, new_string: string) =>
    timeTool(sandbox, "Edit", { file_path: SUM.path, old_string, new_string });
  const { bare, confined, ...tools } = await medians(21, async () => ({
    bare: await timeBareCommand(),
    confined: await timeIdleCommand(sandbox),
    createSandbox: await timed(() => withSandbox(sandbox.root, async () => {})),
    Read: await timeTool(sandbox, "Read", { file_path: SUM.path }, /const sum/),
    Edit: ((await edit(SUM.broken, SUM.fixed)) + (await edit(SUM.fixed, SUM.broken))) / 2,
    Grep: await timeTool(sandbox, "Grep", { pattern: "const sum" }, /sum\.js/),
    Glob: await timeTool(sandbox, "Glob", { pattern: "*.test.js" }, /sum\.test\.js/),
  }));
  return [
    ...Object.entries(tools).map(([name, ms]) => duration(`${name}, 25 files`, ms)),
    duration("Extra time of a command, 25 files", confined - bare),
  ];
}

async function measureLarge(sandbox: Sandbox): Promise<Figure[]> {
  const ripgrep = (...args: string[]) => timeProgram({ argv: [rgPath, ...args, "."], cwd: sandbox.root }, /\.js/);
  const figures: Figure[] = [];
  for (const [tool, what, pattern, expected] of [
    ["Grep", "one match", "const sum", /sum\.js/],
    ["Grep", "a match in every file", "Module number", /module-0\.js/],
    ["Glob", "one match", "*.test.js", /sum\.test\.js/],
    ["Glob", "every file", "**/*.js", /module-0\.js/],
  ] as const) {
    const ms = await medians(5, async () => ({
      bare: await (tool === "Grep" ? ripgrep("--line-number", pattern) : ripgrep("--files", "--glob", pattern)),
      ours: await timeTool(sandbox, tool, { pattern }, expected),
    }));
    figures.push(ratio(`${tool}, 100,000 files, ${what}`, ms.ours, { name: "ripgrep", value: ms.bare }, 1.3));
  }
  for (const command of ["git status", "git diff"]) {
    const ms = await medians(3, async () => ({
      bare: await timeProgram({ argv: command.split(" "), cwd: sandbox.root }),
      ours: await timeTool(sandbox, "Run", { command }, /^Exit code 0/),
    }));
    figures.push(ratio(`\`${command}\` through Run, 100,000 files`, ms.ours, { name: "git", value: ms.bare }));
  }
  return figures;
}

export async function measureSandbox({ folder }: Run): Promise<Figure[]> {
  return [
    ...(await withSandbox(await repositoryOf(folder, SMALL), measureSmall)),
    ...(await withSandbox(await repositoryOf(folder, LARGE), measureLarge)),
  ];
}
