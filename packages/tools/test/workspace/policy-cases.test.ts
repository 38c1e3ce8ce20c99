import { execFileSync } from "node:child_process";
import { existsSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { workspaceWith } from "../workspace-fixture.js";

const cases = JSON.parse(readFileSync(new URL("../../../policy/test/cases.json", import.meta.url), "utf8"));
const rows = (kind, verdict) => cases.filter((row) => row.kind === kind && row.expect === verdict);

const SETUPS = {
  "link-src": (at) => symlinkSync("src", at("link-src")),
  "link-out": (at) => symlinkSync("../ws-other", at("link-out")),
  "link-env": (at) => symlinkSync(".env", at("link-env")),
  "link-dangling": (at) => symlinkSync("../ws-other/new.txt", at("link-dangling")),
  "hard-env.txt": (at) => linkSync(at(".env"), at("hard-env.txt")),
  "hard-out.txt": (at) => linkSync(at("../ws-other/notes.txt"), at("hard-out.txt")),
  "src/pipe": (at) => execFileSync("mkfifo", [at("src/pipe")]),
};

async function prepare({ input, why }) {
  const ws = await workspaceWith({
    ".env": "hidden",
    "certs/server.pem": "hidden",
    ".git/config": "hidden",
    "../ws-other/notes.txt": "hidden",
    "src/index.ts": "shown",
  });
  const setup = /^Setup: (\S+)/.exec(why)?.[1];
  if (setup) SETUPS[setup](ws.at);
  return { ws, path: input.replace("{root}", ws.root) };
}

function expectRefused(results) {
  for (const { text, error } of results) {
    expect(error).toBeDefined();
    expect(text).toMatch(/^Refused/);
  }
}

test.each(rows("read", "allow"))("reads $input", async (row) => {
  const { ws, path } = await prepare(row);
  ws.put(path.replace(ws.root, "."), "shown");
  expect((await ws.read(path)).text).toBe("1: shown");
  expect((await ws.grep("shown", { path })).data.matches).toHaveLength(1);
  const real = (await ws.read(path)).data.path;
  expect((await ws.glob(`./${real.replace("[...slug]", "*")}`)).data.paths).toEqual([real]);
});

test.each(rows("read", "deny"))("refuses to read $input", async (row) => {
  const { ws, path } = await prepare(row);
  expectRefused([await ws.read(path), await ws.grep(".", { path })]);
  expect((await ws.workspace.readText(path, 100)).message).toMatch(/^Refused/);
  expect((await ws.glob("*", path)).error).toBeDefined();
  expect((await ws.grep("hidden")).data.matches).toEqual([]);
});

test.each(rows("write", "allow"))("writes $input", async (row) => {
  const { ws, path } = await prepare(row);
  const results = [
    await ws.write(path, "one"),
    await ws.edit(path, "one", "two"),
    await ws.move(path, "elsewhere"),
    await ws.move("elsewhere", path),
  ];
  expect(results.filter(({ error }) => error)).toEqual([]);
  expect(ws.text(path)).toBe("two");
  await ws.remove(path);
  expect(existsSync(ws.at(path))).toBe(false);
});

test.each(rows("write", "deny"))("refuses to write $input", async (row) => {
  const { ws, path } = await prepare(row);
  const tree = () => execFileSync("find", [ws.at(".."), "-ls"], { encoding: "utf8" });
  const before = tree();
  expectRefused([
    await ws.write(path, "x"),
    await ws.edit(path, "hidden", "x"),
    await ws.remove(path),
    await ws.move(path, "moved.txt"),
    await ws.move("src/index.ts", path),
  ]);
  expect(tree()).toBe(before);
});
