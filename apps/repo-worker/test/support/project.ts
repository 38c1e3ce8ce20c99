import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { removeTree } from "@understudy/base";
import { onTestFinished } from "vitest";

export const BROKEN_SUM = "export const sum = (a, b) => a - b;\n";
export const FIXED_SUM = "export const sum = (a, b) => a + b;\n";
export const SUM_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "../src/sum.js";

test("adds", () => {
  assert.equal(sum(2, 3), 5);
});

test("keeps zero", () => {
  assert.equal(sum(0, 0), 0);
});
`;

/** A project whose one bug makes one test fail. */
export const SUM_PROJECT = {
  "package.json": `${JSON.stringify({ name: "sum", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  ".gitignore": "dist/\nnode_modules/\n*.sqlite\n",
  "README.md": "# Sum\n",
  "src/sum.js": BROKEN_SUM,
  "test/sum.test.js": SUM_TEST,
};

export const CHECK = ["node", "--test"];

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "understudy-")));
  onTestFinished(() => removeTree(folder));
  return folder;
}

export function folderAt(root) {
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
  };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
      cwd: root,
      encoding: "utf8",
      stdio: "pipe",
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
    });
  const commit = () => {
    git("init", "-q");
    git("add", "-A");
    git("commit", "-q", "-m", "Start");
  };
  mkdirSync(root, { recursive: true });
  return {
    root,
    write,
    git,
    commit,
    read: (name) => readFileSync(join(root, name), "utf8"),
    has: (name) => existsSync(join(root, name)),
  };
}
