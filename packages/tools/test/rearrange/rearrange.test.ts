import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { beforeEachWrite, journalled, workspaceWith } from "../workspace-fixture.js";

test("deleting a folder journals every file, ignored ones too, and follows no link", async () => {
  const ws = await workspaceWith({ "d/.gitignore": "*", "d/sub/b": "", "kept/c": "c" });
  mkdirSync(ws.at("d/empty"));
  symlinkSync("../kept", ws.at("d/link"));
  expect((await ws.remove("d")).text).toBe("Deleted d (3 files).");
  expect(await journalled(ws)).toEqual(["deleted d/.gitignore", "deleted d/link", "deleted d/sub/b"]);
  expect([readdirSync(ws.root), ws.text("kept/c")]).toEqual([["kept"], "c"]);
});

test("moving a folder journals both ends, and what was read stays read", async () => {
  const ws = await workspaceWith({ "d/a": "a", "d/sub/b": "b" });
  await ws.read("d/a");
  expect((await ws.move("d", "x/y")).text).toBe("Moved d to x/y (2 files).");
  expect(await journalled(ws)).toEqual(["deleted d/a", "deleted d/sub/b", "created x/y/a", "created x/y/sub/b"]);
  expect((await ws.write("x/y/a", "new")).error).toBeUndefined();
  expect((await ws.write("x/y/sub/b", "new")).error).toBe("not_read");
  expect(await ws.workspace.staleReads()).toEqual([]);
});

test.each(["d/sub/.env", "d/.git/HEAD", "d/.husky/pre-commit", "d/node_modules/p/index.js"])(
  "a folder that holds %s stays whole",
  async (path) => {
    const ws = await workspaceWith({ "d/a": "a", [path]: "x" });
    expect((await ws.remove("d")).text).toMatch(/^Refused/);
    expect((await ws.move("d", "e")).text).toMatch(/^Refused/);
    expect([ws.text("d/a"), ws.text(path)]).toEqual(["a", "x"]);
  },
);

test("the rules apply to what the files would be called", async () => {
  const ws = await workspaceWith({ "d/workflows/ci.yml": "" });
  symlinkSync("d", ws.at("link"));
  expect((await ws.move("d", ".github")).error).toBe("protected_path");
  expect((await ws.move("link", ".github")).text).toMatch(/^Refused/);
});

test("a folder is in scope when all its files are", async () => {
  const ws = await workspaceWith({ "src/a/x.ts": "", "src/b/x.ts": "", "src/b/y.md": "" }, { scope: ["src/**/*.ts"] });
  expect((await ws.move("src/a", "lib")).error).toBe("out_of_scope");
  expect((await ws.move("src/a", "src/c")).error).toBeUndefined();
  expect((await ws.remove("src/c")).error).toBeUndefined();
  expect((await ws.remove("src/b")).error).toBe("out_of_scope");
});

test("Move overwrites nothing, and a change of case is a rename", async () => {
  const ws = await workspaceWith({ a: "a", b: "b", "d/c": "c", "x.ts": "x" });
  symlinkSync("missing", ws.at("dangling"));
  for (const to of ["b", "d", "dangling"]) expect((await ws.move("a", to)).error).toBe("already_exists");
  expect((await ws.move("a", "b/inner")).error).toBe("not_a_folder");
  for (const to of ["d", "d/inner"]) expect((await ws.move("d", to)).error).toBe("move_into_itself");
  await ws.move("x.ts", "X.ts");
  expect(readdirSync(ws.root).sort()).toEqual(["X.ts", "a", "b", "d", "dangling"]);
  expect(["a", "b", "X.ts"].map(ws.text)).toEqual(["a", "b", "x"]);
});

test("a link is moved and deleted as itself", async () => {
  const ws = await workspaceWith({ a: "a" });
  symlinkSync("a", ws.at("link"));
  await ws.move("link", "renamed");
  expect(readlinkSync(ws.at("renamed"))).toBe("a");
  await ws.remove("renamed");
  expect(readdirSync(ws.root)).toEqual(["a"]);
});

test("the root and a missing path are not deleted", async () => {
  const ws = await workspaceWith({ a: "" });
  for (const path of [".", "a/..", ws.root]) expect((await ws.remove(path)).error).toBe("workspace_root");
  expect((await ws.remove("b")).error).toBe("not_found");
});

test("a file that appears while its folder is being deleted stays, and the reply says so", async () => {
  const ws = await workspaceWith({ "d/a": "" });
  beforeEachWrite(ws, () => ws.put("d/new", "user"));
  expect((await ws.remove("d")).text).toMatch(/^Deleted d \(1 file\)\. The folder remains/);
  expect([existsSync(ws.at("d/a")), ws.text("d/new")]).toEqual([false, "user"]);
});

test("a file that has changed since it was read is not deleted until it is read again", async () => {
  const ws = await workspaceWith({ "d/a": "old", "d/b": "old", "d/unread": "" });
  await Promise.all([ws.read("d/a"), ws.read("d/b")]);
  ws.put("d/a", "the user's work");
  ws.put("d/b", "\0");
  expect([(await ws.remove("d/a")).error, (await ws.remove("d")).error]).toEqual(["stale_read", "stale_read"]);
  expect(ws.text("d/a")).toBe("the user's work");
  await Promise.all([ws.read("d/a"), ws.read("d/b")]);
  expect((await ws.remove("d")).text).toBe("Deleted d (3 files).");
});

test("a path that ends in a slash never becomes a file", async () => {
  const ws = await workspaceWith({ a: "a", "d/b": "b" });
  expect([(await ws.move("a", "lib/")).error, (await ws.write("lib/", "")).error]).toEqual(["is_folder", "is_folder"]);
  expect((await ws.move("d/", "lib/")).text).toBe("Moved d to lib (1 file).");
});
