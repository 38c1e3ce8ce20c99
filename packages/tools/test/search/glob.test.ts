import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { workspaceWith } from "../workspace-fixture.js";

const filled = (...paths) => Object.fromEntries(paths.map((path) => [path, "word\n"]));
const TREE = ["-x.md", ".config/a.ts", "a.ts", "app/(shop)/[id]/page.tsx", "docs/план.md", "src/b.ts", "src/deep/c.js"];

/** Glob and Grep must always agree on which files there are. */
async function visible(ws, pattern, path) {
  const { paths } = (await ws.glob(pattern, path)).data;
  const { matches } = (await ws.grep("word", { include: pattern, path })).data;
  expect(matches.map((match) => match.path)).toEqual(paths.filter((name) => !name.endsWith("ignore")));
  return matches.map((match) => match.path);
}

test.each([
  ["**/*", undefined, TREE],
  ["*.ts", undefined, [".config/a.ts", "a.ts", "src/b.ts"]],
  ["./*.ts", undefined, ["a.ts"]],
  ["src/*", undefined, ["src/b.ts"]],
  ["src/deep/*", undefined, ["src/deep/c.js"]],
  ["src/../docs/*", undefined, ["docs/план.md"]],
  ["missing/deep/*", undefined, []],
  ["src/", undefined, ["src/b.ts", "src/deep/c.js"]],
  ["src/**/*.{js,ts}", undefined, ["src/b.ts", "src/deep/c.js"]],
  ["{src/*.ts,docs/*}", undefined, ["docs/план.md", "src/b.ts"]],
  ["*.js, *.tsx", undefined, ["app/(shop)/[id]/page.tsx", "src/deep/c.js"]],
  ["app/(shop)/[id]/*", undefined, ["app/(shop)/[id]/page.tsx"]],
  ["план.*", undefined, ["docs/план.md"]],
  ["[ab].ts", "src", ["src/b.ts"]],
  ["-x.md", undefined, ["-x.md"]],
  ["deep/*", "src", ["src/deep/c.js"]],
  ["src/*.ts", "src", ["src/b.ts"]],
  ["{root}/src/*.ts", undefined, ["src/b.ts"]],
  ["{root}/src/*.ts", "src", ["src/b.ts"]],
  ["!*.ts", "src", ["src/deep/c.js"]],
])("%s in %s", async (pattern, path, expected) => {
  const ws = await workspaceWith(filled(...TREE));
  expect(await visible(ws, pattern.replace("{root}", ws.root), path)).toEqual(expected);
});

test.each(["../*", "/outside/*", "*a*a*a*a*a*a*b", "{1..9999999}", "a\0", ""])(
  "refuses the glob %j",
  async (pattern) => {
    expect((await (await workspaceWith()).glob(pattern)).error).toBe("bad_glob");
  },
);

test.each([true, false])("no pattern overrides ignore files, but `path` can (git: %s)", async (git) => {
  const ws = await workspaceWith({ ...filled("src/a.js", "src/b.log", "dist/c.js"), ".gitignore": "dist\n*.log\n" });
  if (git) mkdirSync(ws.at(".git"));
  for (const above of ["none", "stray"]) {
    if (above === "stray") ws.put("../.gitignore", "*\n");
    for (const pattern of ["*", "*.{js,log}", "{dist,src}/**"])
      expect(await visible(ws, pattern)).toEqual(["src/a.js"]);
    expect(await visible(ws, "*", "src")).toEqual(["src/a.js"]);
    expect(await visible(ws, "*", "dist")).toEqual(["dist/c.js"]);
  }
});

test("an enclosing repository's ignore file applies", async () => {
  const ws = await workspaceWith({ ...filled("a.js", "b.log", "../.git/HEAD"), "../.gitignore": "*.log\n" });
  expect(await visible(ws, "*")).toEqual(["a.js"]);
});

test("secrets, version control and links never appear, whatever asks for them", async () => {
  const hidden = [
    ".env",
    "a/.ENV.local",
    "a/k.pem",
    ".aws/credentials",
    ".git/config",
    "a/.hg/store",
    "a/.git",
    "own.db",
  ];
  const ws = await workspaceWith(
    { ...filled(...hidden, ".env.example", "../out/x"), ".ignore": "!.env\n!.git\n!*.pem\n" },
    { tools: { extra_secret_paths: ["*.db"] } },
  );
  symlinkSync("../out", ws.at("out"));
  symlinkSync(".env", ws.at("settings"));
  expect(await visible(ws, "*")).toEqual([".env.example"]);
  expect(await visible(ws, "*", "a")).toEqual([]);
  for (const pattern of [...hidden, "*.pem", ".git/**", "out/*"]) expect(await visible(ws, pattern)).toEqual([]);
  expect((await ws.glob(".env")).text).toBe((await ws.glob("absent")).text);
});

test("an exempted secret does appear", async () => {
  const ws = await workspaceWith(filled("test/k.pem", "k.pem"), { tools: { secret_path_exceptions: ["test/k.pem"] } });
  expect(await visible(ws, "*.pem")).toEqual(["test/k.pem"]);
});

test("a cut list is the sorted start of the whole, and says so", async () => {
  const paths = Array.from({ length: 1200 }, (_, index) => `d${index % 37}/f${index}`);
  const ws = await workspaceWith(filled(...paths, "d0/.env"), { limits: { max_glob_paths: 3 } });
  expect((await ws.glob("*")).text).toBe(
    `${paths.sort().slice(0, 3).join("\n")}\n[Cut: 3 of about 1201 files. Narrow the search.]`,
  );
  expect((await ws.glob("d0/*")).text).toMatch(/\[Cut: 3 of 33 files/);
});

test("a name with a line break is one entry", async () => {
  const ws = await workspaceWith(filled("a\n\nb", "c"));
  expect((await ws.glob("*")).text).toBe('"a\\n\\nb"\nc');
  expect((await ws.grep("word")).text).toBe('"a\\n\\nb"\n1: word\nc\n1: word');
});

test("what cannot be read is named, unless it is secret", async () => {
  const ws = await workspaceWith(filled("a", "locked", ".env"));
  for (const path of ["locked", ".env"]) chmodSync(ws.at(path), 0);
  const second = process.getuid() === 0 ? "locked\n1: word" : "[Could not read locked.]";
  expect((await ws.grep("word")).text).toBe(`a\n1: word\n${second}`);
});
