import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../src/index.js";

// These need no shell and no back end, so the workflow also runs them on Windows and macOS.
async function open(files) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "portable-test-")));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  const sandbox = await createSandbox({ root, commands: { confinement: "none" } });
  onTestFinished(async () => {
    await sandbox.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  async function call(name, input) {
    const { text, error } = await sandbox.call(name, input);
    expect(error, text).toBeUndefined();
    return text;
  }
  return { root, sandbox, call };
}

test("files are read, edited, written, moved and deleted, and all of that is undone", async () => {
  const { root, sandbox, call } = await open({ "a.txt": "one\r\n", "b.txt": "b" });
  expect(await call("Read", { file_path: join(root, "a.txt") })).toContain("one");
  await call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" });
  await call("Write", { file_path: "deep/c.txt", content: "c" });
  await call("Move", { source: "deep/c.txt", destination: "other/d.txt" });
  await call("Delete", { path: "b.txt" });
  expect(["a.txt", "other/d.txt"].map((name) => readFileSync(join(root, name), "utf8"))).toEqual(["two\r\n", "c"]);
  await sandbox.undo();
  expect([readdirSync(root), readFileSync(join(root, "a.txt"), "utf8")]).toEqual([["a.txt", "b.txt"], "one\r\n"]);
});

test("a command runs on a mirror, names the project, and what it writes lands", async () => {
  const script = 'console.log("in %s.", process.cwd()); require("fs").writeFileSync("made.txt", "made");';
  const { root, call } = await open({ "test.cjs": script });
  expect(await call("Run", { command: "node test.cjs" })).toContain(`in ${root}.`);
  expect(readFileSync(join(root, "made.txt"), "utf8")).toBe("made");
});

test("a command that hangs is stopped", async () => {
  const { sandbox } = await open({ "test.cjs": "setTimeout(() => {}, 100_000)" });
  expect((await sandbox.call("Run", { command: "node test.cjs", timeout_seconds: 1 })).text).toMatch(
    /timed out|stopped/i,
  );
});

test("files are found by name and by content", async () => {
  const { call } = await open({ "a.txt": "needle" });
  expect(await call("Glob", { pattern: "*.txt" })).toContain("a.txt");
  expect(await call("Grep", { pattern: "needle" })).toContain("a.txt");
});
