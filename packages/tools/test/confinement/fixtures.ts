import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram } from "@understudy/base";
import { selectConfinement } from "@understudy/confinement";
import { commandOptionsSchema } from "@understudy/confinement/options";
import { createPathPolicy, createRedactor } from "@understudy/policy";
import { describe, onTestFinished } from "vitest";
import { createCommandRunner } from "../../src/commands/index.js";

export const SECRET = "fake-secret-4f1c9b";
export const API_KEY = "fake-key-0a1b2c3d4e5f";

const select = (confinement) => selectConfinement({ options: { confinement }, env: process.env });
const selected = {
  bubblewrap: await select("bubblewrap"),
  landstrip: await select("landstrip"),
  none: await select("none"),
};

/** A back end that does not work here is skipped, except in CI, where its tests fail with the cause. */
export function describeEach(names, suite) {
  for (const name of names) {
    const mayBeAbsent = !process.env.CI || (name === "bubblewrap" && process.platform !== "linux");
    describe.skipIf(!selected[name].ok && mayBeAbsent)(name, () => suite(name));
  }
}

export const CONFINING = ["bubblewrap", "landstrip"];

export const isInstalled = (name) => findProgram(name, process.env) !== undefined;

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

export function makeFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "confinement-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return writeFiles(folder, files);
}

export const read = (...parts) => readFileSync(join(...parts), "utf8");

export function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"];
  return execFileSync("git", [...settings, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

export function commitAll(root) {
  git(root, "init");
  git(root, "add", "--all");
  git(root, "commit", "--message", "Save");
  return root;
}

export function openRunner(name, root, { options = {}, pathOptions = {}, scope = undefined, ...rest } = {}) {
  if (!selected[name].ok) throw new Error(selected[name].message);
  const runner = createCommandRunner({
    root,
    paths: createPathPolicy({ scope, options: pathOptions }),
    redactor: createRedactor([API_KEY]),
    options: commandOptionsSchema.parse(options),
    env: process.env,
    confinement: selected[name].confinement,
    maxOutputChars: 20_000,
    quarantineFolder: makeFolder(),
    ...rest,
  });
  onTestFinished(() => runner.close());
  async function run(command, request = {}) {
    const outcome = await runner.run({ command, ...request });
    if (!outcome.ok) throw new Error(`${outcome.code}: ${outcome.message}`);
    return outcome;
  }
  return {
    runner,
    run,
    /** Runs JavaScript as a test file would, where the command policy cannot see it. */
    node(source, request = {}) {
      writeFiles(root, { "script.cjs": `const fs = require("node:fs"), net = require("node:net");\n${source}` });
      return run(["node", "script.cjs"], request);
    },
    /** The same for shell commands. */
    shell(source, request = {}) {
      writeFiles(root, { "check.sh": `#!/bin/sh\n${source}` });
      chmodSync(join(root, "check.sh"), 0o755);
      return run(["./check.sh"], request);
    },
  };
}
