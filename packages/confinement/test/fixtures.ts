import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram, removeTree } from "@understudy/base";
import { createPathPolicy, createRedactor } from "@understudy/policy";
import { describe, expect, onTestFinished } from "vitest";
import { openLayers, selectConfinement } from "../src/index.js";
import { commandOptionsSchema } from "../src/options.js";

export const SECRET = "fake-secret-4f1c9b";
export const API_KEY = "fake-key-0a1b2c3d4e5f";

const select = (confinement) => selectConfinement({ options: { confinement }, env: process.env });
const selected = {};

/** A back end and a layer. */
export const OVERLAY = "bubblewrap overlay";
export const MOUNTED = [OVERLAY, "bubblewrap mirror"];
/** The confining back ends that show a mirror at its own path. */
export const FLAT = ["landlock mirror", "seatbelt mirror"];
export const CONFINING = [...MOUNTED, ...FLAT];
export const ALL = [...CONFINING, "none mirror"];

const NATIVE = [...({ linux: ["bubblewrap", "landlock"], darwin: ["seatbelt"] }[process.platform] ?? []), "none"];
for (const backEnd of NATIVE)
  selected[backEnd] = await select(backEnd).catch((error) => ({ ok: false, message: error.stack }));

/** Of this system's back ends, one that does not work is skipped, except in CI, where its tests fail with the cause. */
export function describeEach(names, suite) {
  for (const name of names) {
    const opened = selected[name.split(" ")[0]];
    if (opened) describe.skipIf(!opened.ok && !process.env.CI)(name, () => suite(name));
  }
}

/** `.ci/run` installs every toolchain and sets this, so that a missing one fails its tests. Elsewhere they skip. */
export const hasEveryToolchain = Boolean(process.env.UNDERSTUDY_EVERY_TOOLCHAIN);

export const isInstalled = (name) => hasEveryToolchain || findProgram(name, process.env) !== undefined;

/** Runs a program as the user does, outside any job. */
export const runBare = ([program, ...args], cwd, env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

export const passes = (text) => ({ exitCode: 0, output: expect.stringContaining(text) });

export function pretend(platform) {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  onTestFinished(() => void Object.defineProperty(process, "platform", real));
  Object.defineProperty(process, "platform", { value: platform });
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

export function makeFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "confinement-test-")));
  onTestFinished(() => removeTree(folder));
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

export function openJob(name, root, { options = {}, pathOptions = {}, ...rest } = {}) {
  const [backEnd, layer] = name.split(" ");
  if (!rest.confinement && !selected[backEnd].ok) throw new Error(selected[backEnd].message);
  const redactor = createRedactor([API_KEY]);
  const layers = openLayers({
    root,
    paths: createPathPolicy({ options: pathOptions }),
    redactor,
    options: commandOptionsSchema.parse({ layer, ...options }),
    env: process.env,
    confinement: selected[backEnd]?.confinement,
    stateFolder: makeFolder(),
    ...rest,
  });
  onTestFinished(() => layers.close());
  return { layers, redactor, ...drive(layers.first, root) };
}

/** A whole job of one command. */
export async function runJob(name, root, script, { isCheck, patch, ...spec } = {}) {
  const { shell, layers } = openJob(name, root, spec);
  const ran = await shell(script, { isCheck, patch });
  await layers.close();
  return ran;
}

function drive(layer, root) {
  async function attempt(argv, command = {}) {
    let output = "";
    const onOutput = (text) => {
      output += text;
    };
    const ran = await layer.run({
      argv: Array.isArray(argv) ? argv : argv.split(" "),
      cwd: root,
      timeoutMs: 100_000,
      onOutput,
      ...command,
    });
    return { ...ran, output };
  }
  async function run(argv, command = {}) {
    const ran = await attempt(argv, command);
    if (!ran.ok) throw new Error(`${ran.code}: ${ran.message}`);
    return ran;
  }
  return {
    layer,
    attempt,
    run,
    shell: (source, command = {}) => run(["sh", "-c", source], command),
    node: (source, command = {}) => run(["node", "-e", source], command),
    branch: () => drive(layer.branch(), root),
  };
}

/** Each changed path with its new text, or null. */
export const changesOf = ({ changes }) =>
  Object.fromEntries(changes.map(({ path, file }) => [path, file === null ? null : read(file)]));

/** A patch that shows these texts, or nothing for null. */
export function patchOf(files) {
  const entries = Object.entries(files).map(([path, text]) => {
    return [path, text === null ? null : join(makeFolder({ file: text }), "file")];
  });
  return new Map(entries);
}
