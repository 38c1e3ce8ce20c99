import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { callTool } from "@understudy/agent-loop";
import { readChanges } from "@understudy/changes";
import { commandOptionsSchema } from "@understudy/confinement/options";
import { createPathPolicy, createRedactor } from "@understudy/policy";
import { onTestFinished } from "vitest";
import { createTools, openWorkspace, outputLimitsSchema, TOOL_NAMES, toolOptionsSchema } from "../src/index.js";

export const KEY = "fake-0123456789-credential";
export const TOKEN = `ghp_${"aB3".repeat(12)}`;
export const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7fakefakefake";
export const PRIVATE_KEY = `-----BEGIN PRIVATE KEY-----\n${`${KEY_LINE}\n`.repeat(25)}-----END PRIVATE KEY-----\n`;

export const unlabelled = (text: string) => text.replace(/(?<=\[masked-secret):\w{6}/g, "");
export const withoutNumbers = (text: string) => text.replace(/^\d+: /gm, "");
export const bytes = (text: string) => Buffer.from(text, "latin1");
export const utf16le = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
export const utf16be = (text: string) => utf16le(text).swap16();

/** A workspace named `ws` in a temporary folder, with the real tools. */
export async function workspaceWith(contents = {}, { scope, tools, limits, ...spec } = {}) {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "understudy-files-")));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  const root = join(parent, "ws");
  mkdirSync(root);
  const at = (path) => join(root, path);
  const put = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  for (const [path, content] of Object.entries(contents)) put(path, content);
  const options = toolOptionsSchema.parse(tools ?? {});
  const fullSpec = {
    root,
    paths: createPathPolicy({ scope, options }),
    redactor: createRedactor([KEY]),
    tools: options,
    limits: outputLimitsSchema.parse(limits ?? {}),
    commands: commandOptionsSchema.parse({}),
    env: { PATH: process.env.PATH },
    ...spec,
  };
  const open = async (overrides = {}) => {
    const opened = await openWorkspace({ ...fullSpec, ...overrides });
    if (!opened.ok) throw new Error(opened.message);
    const { workspace } = opened;
    onTestFinished(workspace.close);
    const byName = Object.fromEntries(createTools(workspace, TOOL_NAMES).map((tool) => [tool.name, tool]));
    const call = (name, input, context) => callTool(byName[name], input, context);
    return {
      workspace,
      tools: byName,
      call,
      read: (file_path, rest) => call("Read", { file_path, ...rest }),
      write: (file_path, content) => call("Write", { file_path, content }),
      edit: (file_path, old_string, new_string, replace_all) =>
        call("Edit", { file_path, old_string, new_string, replace_all }),
      remove: (file_path) => call("Delete", { file_path }),
      move: (from, to) => call("Move", { from, to }),
      glob: (pattern, path) => call("Glob", { pattern, path }),
      grep: (pattern, rest) => call("Grep", { pattern, ...rest }),
    };
  };
  const git = (...args) => execFileSync("git", args, { cwd: root, env: fullSpec.env, stdio: "pipe" });
  const raw = (path) => readFileSync(at(path));
  return { root, spec: fullSpec, at, put, git, raw, text: (path) => raw(path).toString(), open, ...(await open()) };
}

/** Lets someone else act after a tool has judged its writes, and before they are made. */
export function beforeEachWrite({ workspace: { files } }, act) {
  const { journal } = files;
  const write = (...args) => {
    act();
    return journal.write(...args);
  };
  files.journal = { write, close: () => journal.close() };
}

export async function journalled({ workspace }) {
  return (await readChanges(workspace.journalFolder)).changes.map(({ kind, path }) => `${kind} ${path}`);
}
