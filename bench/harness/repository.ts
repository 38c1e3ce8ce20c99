import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { run } from "./processes.js";

export const SMALL = 25;
export const LARGE = 100_000;

export const SUM = { path: "src/sum.js", broken: "a - b", fixed: "a + b" };
export const TEST_COMMAND = ["node", "--test", "test/sum.test.js"];
/** Does next to nothing, so what it costs is what surrounds it. */
export const IDLE_COMMAND = "node --version";

const PROJECT = {
  "package.json": '{ "name": "sum", "type": "module" }\n',
  ".gitignore": "node_modules/\n",
  "README.md": "# Sum\n",
  [SUM.path]: `export const sum = (a, b) => ${SUM.broken};\n`,
  "test/sum.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "../src/sum.js";

test("adds", () => assert.equal(sum(2, 3), 5));
`,
};

/** Twenty files a folder, fifty folders a package. */
export const modulePath = (index: number) =>
  `packages/p${Math.floor(index / 1000)}/f${Math.floor(index / 20) % 50}/module-${index}.js`;

export const moduleMark = (index: number) => `// Module number ${index}.`;

function moduleText(index: number): string {
  const lines = Array.from({ length: 20 }, (_, line) => `export const step${line} = (n) => n * ${index} + ${line};`);
  return `${[moduleMark(index), ...lines].join("\n")}\n`;
}

export const git = (cwd: string, ...args: string[]) => run({ argv: ["git", ...args], cwd });

/** A committed project with one failing test. It is made once a run, and whoever changes it resets it. */
export async function repositoryOf(folder: string, files: number): Promise<string> {
  const root = join(folder, `repository-${files}`);
  if (existsSync(root)) {
    await reset(root);
    return root;
  }
  const project = Object.entries(PROJECT);
  const modules = Array.from({ length: files - project.length }, (_, index) => [modulePath(index), moduleText(index)]);
  const entries = [...project, ...modules].map(
    ([path, text = ""]) => `M 644 inline ${path}\ndata ${text.length}\n${text}`,
  );
  const commit = "commit refs/heads/main\ncommitter bench <bench@example.invalid> 0 +0000\ndata 0\n";
  await git(folder, "init", "--quiet", "--initial-branch=main", root);
  await run({ argv: ["git", "fast-import", "--quiet"], cwd: root }, commit + entries.join(""));
  await reset(root);
  // Git reads every file that is as new as the index, which a settled checkout never makes it do.
  await setTimeout(1100);
  await git(root, "status");
  return root;
}

export const reset = (root: string) => git(root, "reset", "--hard", "--quiet");
