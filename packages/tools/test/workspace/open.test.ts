import { linkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { selectConfinement } from "@understudy/confinement";
import { commandOptionsSchema } from "@understudy/confinement/options";
import { expect, test } from "vitest";
import { openWorkspace } from "../../src/index.js";
import { openFile } from "../../src/workspace/open-file.js";
import { beforeEachWrite, KEY, workspaceWith } from "../workspace-fixture.js";

test("a root that is no folder is a failure that names it", async () => {
  const { spec, at } = await workspaceWith({ file: "" });
  for (const root of [at("missing"), at("file")]) {
    const opened = await openWorkspace({ ...spec, root });
    expect(opened).toMatchObject({ code: "workspace_unusable", message: expect.stringContaining(root) });
  }
});

test("absolute paths work under the root's linked name", async () => {
  const ws = await workspaceWith({ a: "text" });
  symlinkSync(ws.root, ws.at("../alias"));
  const { read } = await ws.open({ root: ws.at("../alias") });
  for (const name of ["ws", "alias"]) expect((await read(ws.at(`../${name}/a`))).text).toBe("1: text");
});

test("a workspace that is deleted under the tools gives failures, and is not made again", async () => {
  const ws = await workspaceWith({ a: "text" });
  rmSync(ws.root, { recursive: true });
  const results = [await ws.read("a"), await ws.glob("*"), await ws.grep("t"), await ws.write("b", "x")];
  expect(results.map(({ error }) => error)).toEqual(Array(4).fill("workspace_gone"));
  expect((await ws.workspace.listFiles({ limit: 1 })).code).toBe("workspace_gone");
});

test("links are judged by both names", async () => {
  const ws = await workspaceWith({ "src/a": "a", "lib/b": "b" }, { scope: ["src"] });
  symlinkSync("../lib/b", ws.at("src/out"));
  symlinkSync("../src/a", ws.at("lib/in"));
  symlinkSync("src/a", ws.at(".env"));
  symlinkSync("loop", ws.at("loop"));
  symlinkSync("../.env.local", ws.at("src/dangling"));
  expect((await ws.edit("src/out", "b", "x")).error).toBe("out_of_scope");
  expect((await ws.edit("lib/in", "a", "x")).error).toBe("out_of_scope");
  expect((await ws.read(".env")).error).toBe("secret_path");
  expect((await ws.read("loop/x")).error).toBe("link_loop");
  expect((await ws.write("src/dangling", "x")).error).toBe("secret_path");
});

test("a folder that became a link after it was judged is caught at open", async () => {
  const ws = await workspaceWith({ "../other/a": "outside" });
  symlinkSync("../other", ws.at("src"));
  const place = { path: "src/a", absolute: ws.at("src/a") };
  expect(openFile(ws.workspace.files, place, "judgeRead").code).toBe("path_changed");
});

test("a folder that becomes a link just before the write is not written through", async () => {
  const ws = await workspaceWith({ "src/a": "old" });
  beforeEachWrite(ws, () => {
    renameSync(ws.at("src"), ws.at("../other"));
    symlinkSync("../other", ws.at("src"));
  });
  expect((await ws.edit("src/a", "old", "new")).text).toMatch(/^Refused/);
  expect(ws.text("../other/a")).toBe("old");
});

test("an untracked hard link can be read among installed packages only", async () => {
  const ws = await workspaceWith({ "node_modules/p/index.js": "code" });
  linkSync(ws.at("node_modules/p/index.js"), ws.at("copy.js"));
  expect((await ws.read("node_modules/p/index.js")).text).toBe("1: code");
  expect((await ws.read("copy.js")).error).toBe("hard_link");
});

test("what was read carries over to a later workspace", async () => {
  const ws = await workspaceWith({ a: "a", b: "b", c: "c", ["__proto__"]: "p" });
  for (const path of ["a", "b", "c", "__proto__"]) await ws.read(path);
  ws.put("b", "B");
  rmSync(ws.at("c"));
  const later = await ws.open({ reads: JSON.parse(JSON.stringify(ws.workspace.rememberedReads())) });
  expect(await later.workspace.staleReads()).toEqual(["b", "c"]);
  expect((await later.write("a", "new")).error).toBeUndefined();
  expect((await later.write("__proto__", "new")).error).toBeUndefined();
  expect((await later.write("b", "new")).error).toBe("stale_read");
});

test("programs can read and list under the same rules", async () => {
  const { workspace } = await workspaceWith({ "a.md": `key ${KEY}\nend`, "src/b": "x\n".repeat(300_000), "z.pem": "" });
  expect(await workspace.readText("a.md", 100)).toEqual({
    ok: true,
    text: expect.stringMatching(/^key \[masked-secret:\w+\]\nend$/),
    cut: false,
  });
  expect(await workspace.readText("a.md", 12)).toEqual({ ok: true, text: "key [masked…", cut: true });
  expect(await workspace.listFiles({ limit: 1 })).toMatchObject({ paths: ["a.md"], total: 2 });
  expect(await workspace.listFiles({ globs: ["src"], limit: 5 })).toMatchObject({ paths: ["src/b"], total: 1 });
  expect(workspace.rememberedReads()).toEqual({});
});

test("calls made at once take effect in call order", async () => {
  const ws = await workspaceWith({ a: "x\ny\n" });
  const results = await Promise.all([ws.read("a"), ws.edit("a", "x", "X"), ws.edit("a", "y", "Y"), ws.read("a")]);
  expect(results.map(({ error }) => error)).toEqual(Array(4).fill(undefined));
  expect([results[0].text, results[3].text]).toEqual(["1: x\n2: y", "1: X\n2: Y"]);
});

test("file tools never overlap a command", async () => {
  const env = { PATH: process.env.PATH };
  const { confinement } = await selectConfinement({
    options: commandOptionsSchema.parse({ confinement: "none" }),
    env,
  });
  const script = `setTimeout(() => require("fs").writeFileSync("made", "late"), 100)`;
  const ws = await workspaceWith({ "make.cjs": script }, { confinement });
  const calls = [ws.call("Run", { command: "node make.cjs" }), ws.read("made"), ws.edit("made", "late", "later")];
  expect((await Promise.all(calls))[1].text).toBe("1: late");
  expect(ws.text("made")).toBe("later");
});

test("a cancelled call does nothing, and the ledger line is masked", async () => {
  const ws = await workspaceWith({ a: "old" });
  expect((await ws.call("Delete", { file_path: "a" }, { signal: AbortSignal.abort() })).error).toBe("cancelled");
  expect(ws.text("a")).toBe("old");
  expect(ws.tools.Grep.describe({ pattern: KEY })).toMatch(/^\[masked-secret:\w+\]$/);
});
