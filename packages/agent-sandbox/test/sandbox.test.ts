import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createSandbox, registerTools, toAiSdk, toOpenAI } from "../src/index.js";

function folderWith(contents = {}) {
  const root = mkdtempSync(join(tmpdir(), "understudy-library-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(contents)) writeFileSync(join(root, name), content);
  return root;
}

async function sandboxWith(contents, options = {}) {
  const sandbox = await createSandbox({ root: folderWith(contents), ...options });
  onTestFinished(sandbox.close);
  return sandbox;
}

const names = ({ tools }) => tools.map(({ name }) => name).join(" ");
const FILES_ONLY = { tools: { enabled: ["Read", "Edit", "Write"] } };

test("by default there are eight tools, and commands are confined", async () => {
  const outside = join(folderWith({ note: "private" }), "note");
  const script = `for (const path of [".env", "open", ${JSON.stringify(outside)}])
    try { console.log(require("fs").readFileSync(path, "utf8")) } catch {}`;
  const sandbox = await sandboxWith({ ".env": "private", open: "public", "peek.cjs": script });
  expect(names(sandbox)).toBe("Read Glob Grep Edit Write Delete Move Run");
  expect(sandbox.confinement).toMatch(/^(bubblewrap|landlock|seatbelt)$/);
  const { data } = await sandbox.call("Run", { command: "node peek.cjs" });
  expect(data.output.trim()).toBe("public");
  expect((await sandbox.call("Read", { file_path: ".env" })).error).toBe("secret_path");
});

test("sandboxes in one process share nothing", async () => {
  const one = await sandboxWith({ a: "one" }, { mode: "read_only", secrets: ["second-text"] });
  const two = await sandboxWith({ a: "second-text" }, { ...FILES_ONLY, scope: ["a"] });
  expect(names(one)).toBe("Read Glob Grep");
  await one.call("Read", { file_path: "a" });
  expect((await two.call("Write", { file_path: "a", content: "" })).error).toBe("not_read");
  expect((await two.call("Write", { file_path: "b", content: "" })).error).toBe("out_of_scope");
  expect((await two.call("Read", { file_path: join(one.root, "a") })).error).toBe("outside_workspace");
  expect((await one.call("Write", {})).text).toBe('There is no tool "Write". The tools are Read, Glob, Grep.');
  await one.close();
  expect((await two.call("Read", { file_path: "a" })).text).toBe("1: second-text");
});

test("the process's credentials are masked, and its everyday values are not", async () => {
  const secret = { ACME_API_KEY: "plain-value-1", PGPASSWORD: "plain-value-2", APP_SECRET_BASE: "/plain-value-3" };
  const everyday = { POSTGRES_PASSWORD: "postgres", APP_CREDENTIALS: tmpdir(), MAX_TOKENS: "100000", KEYMAP: "dvorak" };
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries({ ...secret, ...everyday })) vi.stubEnv(name, value);
  const sandbox = await sandboxWith({ a: Object.values({ ...secret, ...everyday }).join(" ") }, FILES_ONLY);
  const { text } = await sandbox.call("Read", { file_path: "a" });
  expect(text.replace(/:\w{6}\]/g, "]")).toBe(`1: ${"[masked-secret] ".repeat(3)}${Object.values(everyday).join(" ")}`);
});

test("when nothing can confine commands, Run is withheld with the cause", async () => {
  const sandbox = await sandboxWith({}, { commands: { confinement: "bubblewrap" }, env: { PATH: folderWith() } });
  expect(names(sandbox)).toBe("Read Glob Grep Edit Write Delete Move");
  expect(sandbox.runWithheld).toMatch(/bubblewrap/i);
  expect(await sandbox.call("Run", { command: "node -v" })).toEqual({
    text: sandbox.runWithheld,
    error: "run_withheld",
  });
});

test.each([
  [{ tool: {} }, /"tool"/],
  [{ budgets: { max_glob_paths: 0 } }, /budgets\.max_glob_paths/],
  [{ tools: { enabled: ["Read", "NotebookEdit"] } }, /NotebookEdit is not implemented/],
  [{ scope: ["../other"] }, /\.\.\/other/],
  [{ root: join(tmpdir(), "no-such-workspace") }, /no-such-workspace/],
  [{ root: "/" }, /home folder/],
  [{ root: tmpdir(), env: { HOME: tmpdir() } }, /home folder/],
])("%j is rejected by name", async (options, message) => {
  await expect(createSandbox({ root: folderWith(), ...options })).rejects.toThrow(message);
});

const ADAPTERS = {
  call: (sandbox) => (name, input, signal) => sandbox.call(name, input, { signal }),
  toAiSdk({ tools }) {
    const adapted = toAiSdk(tools);
    return (name, input, abortSignal) => adapted[name].execute(input, { abortSignal });
  },
  toOpenAI({ tools }) {
    const adapted = Object.fromEntries(toOpenAI(tools).map((tool) => [tool.function.name, tool.function.function]));
    return (name, input, signal) => adapted[name](input, { controller: { signal } });
  },
  registerTools({ tools }) {
    const handlers = {};
    registerTools({ registerTool: (name, _, handler) => Object.assign(handlers, { [name]: handler }) }, tools);
    return (name, input, signal) => handlers[name](input, { mcpReq: { signal } });
  },
};

test.each(Object.keys(ADAPTERS))(
  "%s keeps call order when one call needs repair, and passes the signal on",
  async (key) => {
    const sandbox = await sandboxWith({}, FILES_ONLY);
    const call = ADAPTERS[key](sandbox);
    call("Write", '{"file_path": "a", "content": "one",}');
    call("Edit", '{"file_path": "a", "old_string": "one", "new_string": "two"}');
    await call("Write", '{"file_path": "b", "content": ""}', AbortSignal.abort());
    expect(readFileSync(join(sandbox.root, "a"), "utf8")).toBe("two");
    expect(existsSync(join(sandbox.root, "b"))).toBe(false);
  },
);

test("changes, diff and undo cover tools and commands, and leave the user's edits alone", async () => {
  const sandbox = await sandboxWith({ a: "one\n", b: "two\n", c: "three\n" });
  const text = (name) => readFileSync(join(sandbox.root, name), "utf8");
  await sandbox.call("Edit", { file_path: "a", old_string: "one", new_string: "1" });
  await sandbox.call("Run", { command: "sed -i s/two/2/ b && rm c && echo new > d" });
  expect((await sandbox.changes()).map(({ path, kind, byCommand }) => [path, kind, byCommand])).toEqual([
    ["a", "modified", false],
    ["b", "modified", true],
    ["c", "deleted", true],
    ["d", "created", true],
  ]);
  expect(await sandbox.diff("b")).toMatch(/^diff --git a\/b b\/b\n.*-two\n\+2\n$/s);
  writeFileSync(join(sandbox.root, "a"), "mine\n");
  expect(await sandbox.undo()).toEqual({ restored: ["b", "c", "d"], conflicts: ["a"], not_undoable: [] });
  expect(["a", "b", "c"].map(text)).toEqual(["mine\n", "two\n", "three\n"]);
  expect((await sandbox.call("Run", { command: "cat *" })).data.output).toBe("mine\ntwo\nthree\n");
  await sandbox.close();
  await expect(sandbox.changes()).rejects.toMatchObject({ code: "closed" });
});
