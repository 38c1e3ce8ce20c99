import { execFileSync } from "node:child_process";
import { linkSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { bytes, PRIVATE_KEY, TOKEN, unlabelled, workspaceWith } from "../workspace-fixture.js";

const numbers = (count) => Array.from({ length: count }, (_, index) => `n${index + 1}\n`).join("");
const linesFound = (result) => result.data.matches.map(({ line }) => line);

test.each([
  [{ "-C": 1 }, ["-C1"]],
  [{ context: 3 }, ["-C3"]],
  [{ "-A": "2" }, ["-A2"]],
  [{ "-B": 40, "-A": 1, "-n": true }, ["-B40", "-A1"]],
  [{ context_lines: 2, after: 0 }, ["-B2", "-A0"]],
])("context %j shows what grep shows", async (options, flags) => {
  const ws = await workspaceWith({ a: numbers(3000).trimEnd() });
  const pattern = "^n(1|4|5|9|830|840|1555|2999)$";
  const expected = execFileSync("grep", ["-nE", ...flags, pattern, ws.at("a")], { encoding: "utf8" });
  expect((await ws.grep(pattern, options)).text.split("\n[")[0].replace(/\n*Repaired.*/, "")).toBe(
    `a\n${expected.trimEnd().replace(/^\d+[:-]/gm, "$& ")}`,
  );
});

test("a few matches come with their neighbours, masked, and many do not", async () => {
  const ws = await workspaceWith({ "a.yml": "user: app\npassword: hunter22\n", b: numbers(9), c: `x\n${PRIVATE_KEY}` });
  expect(unlabelled((await ws.grep("user")).text)).toBe("a.yml\n1: user: app\n2- password: [masked-secret]");
  expect((await ws.grep("n5")).text).toBe("b\n3- n3\n4- n4\n5: n5\n6- n6\n7- n7");
  expect((await ws.grep("n5", { context: 0 })).text).toBe("b\n5: n5");
  expect((await ws.grep("n[2468]")).text).toBe("b\n2: n2\n4: n4\n6: n6\n8: n8");
  expect((await ws.grep("^x", { after: 20 })).text).not.toContain("MIIE");
});

test.each([
  [{ output_mode: "files_with_matches" }, "a.py\nb.ts"],
  [{ files_only: true, "-i": true }, "a.py\nb.ts\nc.md"],
  [{ output_mode: "count" }, "a.py: 1200\nb.ts: 1"],
  [{ "-c": true, case_sensitive: false, type: "markdown" }, "c.md: 1"],
  [{ "-l": true, exclude: "*.py" }, "b.ts"],
  [{ "-l": true, head_limit: 1 }, "a.py\n[Cut after 1 files. Narrow the pattern, path or include.]"],
])("%j", async (options, expected) => {
  const ws = await workspaceWith({
    "a.py": "word word\n".repeat(1200),
    "b.ts": "word",
    "c.md": "Word",
    ".env": "word",
  });
  expect((await ws.grep("word", options)).text.replace(/\n*\[?Repaired.*/, "")).toBe(expected);
});

test.each(["files_with_matches", "count"])("%s says nothing of what a mask hides", async (output_mode) => {
  const ws = await workspaceWith({ a: `t=${TOKEN}\nshown\n` });
  for (const start of ["", "shown|"]) {
    expect(await ws.grep(`${start}ghp_aB`, { output_mode })).toEqual(await ws.grep(`${start}ghp_zz`, { output_mode }));
  }
});

test.each([{ multiline: true }, { invert_match: true }, { type: "py", include: "src/**" }])(
  "%j is refused, not dropped",
  async (options) => {
    expect((await (await workspaceWith({ a: "x" })).grep("y", options)).error).toBe("invalid_arguments");
  },
);

test.each([
  ["load\\|save", [1, 2, 3]],
  ["load(\\|save(", [1, 2]],
  ["load\\(\\|items\\[", [1, 6]],
  ["\\(load\\|save\\)(x)", [1, 2]],
  ["a \\|\\| b", [4]],
  ["string \\| number", [5]],
  ["load|save\\(", [1, 2, 3]],
  ["[0-9]\\{3\\}", [7]],
  ["items[i]", [6]],
  ["save(x)", [2]],
  ["$total", [7]],
  ["absent\\|missing(", []],
])("%s finds lines %j", async (pattern, expected) => {
  const text = 'load(x)\nsave(x)\n"load|save"\na || b\nstring | number\nitems[i]\n$total = 100\nstring\n';
  expect(linesFound(await (await workspaceWith({ a: text })).grep(pattern))).toEqual(expected);
});

test("a literal pattern is never a regex", async () => {
  expect(linesFound(await (await workspaceWith({ a: "a0\na[0]\n" })).grep("a[0]", { fixed_strings: true }))).toEqual([
    2,
  ]);
});

test("replace_all takes a file that Grep has shown, until someone else changes it", async () => {
  const ws = await workspaceWith({ a: "old old\nx x\n", b: "old old", c: "x x" });
  await ws.grep("old", { output_mode: "files_with_matches" });
  ws.put("b", "old old old");
  await ws.edit("a", "old", "new", true);
  await ws.edit("a", "x", "y", true);
  expect(ws.text("a")).toBe("new new\ny y\n");
  const refused = [await ws.edit("b", "old", "new", true), await ws.edit("c", "x", "y", true), await ws.write("a", "")];
  expect(refused.map(({ error }) => error)).toEqual(["not_read", "not_read", "not_read"]);
});

const RUSSIAN = bytes('say("\xcf\xf0\xe8\xe2\xe5\xf2", user);\n');

test.each(["user", "say.*user", 'say\\("[^"]+"', "\\buser\\b", "^say.+;$"])(
  "%s finds ASCII in another encoding",
  async (pattern) => {
    const ws = await workspaceWith({
      a: RUSSIAN,
      b: bytes('say("\xc4\xe3\xba\xc3", user);'),
      c: bytes('say("\x95\x5c", user);'),
    });
    const { text, data } = await ws.grep(pattern);
    expect(data.matches).toHaveLength(3);
    expect(text).toContain("Not UTF-8, so only their ASCII can match: a, b, c.");
  },
);

test("other letters are found with `encoding`, beside those in UTF-8, and Edit keeps it", async () => {
  const ws = await workspaceWith({ old: RUSSIAN, recent: "Привет", image: bytes("\0\xcf\xf0") });
  expect((await ws.grep("Привет")).text).toMatch(/^recent\n1: Привет\n\[Not UTF-8.*: old\. Search with `encoding`/);
  expect((await ws.grep("привет", { encoding: "cp1251", ignore_case: true })).text).toBe(
    'old\n1: say("Привет", user);\nrecent\n1: Привет',
  );
  for (const path of ["old", "recent"]) await ws.edit(path, "Привет", "да");
  expect([ws.raw("old"), ws.text("recent")]).toEqual([bytes('say("\xe4\xe0", user);\n'), "да"]);
});

test("a tracked file is found whatever the ignore rules say, once, and never through a link", async () => {
  const tracked = ["gen/deep/a.js", "keep.log", "noisy.txt", "gen/gone.js", "gen/.env", "moved/b.log"];
  const ws = await workspaceWith(
    Object.fromEntries([...tracked, "gen/built.js", "new.log", "../out/b.log"].map((path) => [path, "word"])),
  );
  ws.git("init");
  ws.git("add", ...tracked);
  ws.put(".gitignore", "gen\n*.log\n");
  ws.put(".ignore", "noisy.txt\n");
  for (const path of ["gen/gone.js", "moved"]) rmSync(ws.at(path), { recursive: true });
  symlinkSync("../out", ws.at("moved"));
  const { glob, grep } = await ws.open();
  const found = ["gen/deep/a.js", "keep.log", "noisy.txt"];
  expect((await glob("*")).data.paths).toEqual([".gitignore", ".ignore", ...found]);
  expect((await grep("word")).data.matches.map(({ path }) => path)).toEqual(found);
  expect((await glob("*.js", "gen")).data.paths).toEqual(["gen/built.js", "gen/deep/a.js"]);
  expect((await glob("*.log")).text).toBe("keep.log\n[Ignored, so left out unless `path` names them: new.log.]");
  expect((await glob("*.txt")).text).toBe("noisy.txt");
});

test("a search names what it left out", async () => {
  const ws = await workspaceWith({
    a: "word",
    nul: "word\0",
    "dist/b": "word",
    "../kept": "word",
    ".gitignore": "dist\n.env\n",
    ".env": "",
  });
  linkSync(ws.at("../kept"), ws.at("linked"));
  const start = "a\n1: word\n[Binary files that match: nul.]\n[Could not read linked.]\n";
  expect((await ws.grep("word")).text).toBe(`${start}[Ignored files are left out; \`path\` may name them.]`);
  ws.git("init");
  const { grep } = await ws.open();
  expect((await grep("word")).text).toBe(`${start}[Ignored, so left out unless \`path\` names them: dist/.]`);
  expect((await grep("word", { path: "dist" })).text).toBe("dist/b\n1: word");
});

test("no nested ignore file hides a tracked file", async () => {
  const ws = await workspaceWith({
    "a/.ignore": "gen/\n",
    "a/.rgignore": "*.snap\n",
    "a/gen/one.js": "word",
    "a/two.snap": "word",
  });
  ws.git("init");
  ws.git("add", "a");
  const { glob, grep } = await ws.open();
  expect((await grep("word", { output_mode: "files_with_matches" })).text).toBe("a/gen/one.js\na/two.snap");
  expect((await glob("*.js")).data.paths).toEqual(["a/gen/one.js"]);
});

test("matches inside masked values neither count nor hide the matches after them", async () => {
  const secrets = Array.from({ length: 80 }, (_, index) => `password: Zebra${1000 + index}x\n`).join("");
  const { grep } = await workspaceWith({ "a.yml": secrets, "b.yml": `${secrets}# Zebra\n`, c: "Zebra\n".repeat(70) });
  expect((await grep("Zebra", { output_mode: "count" })).text).toBe("b.yml: 1\nc: 70");
  expect((await grep("Zebra", { output_mode: "files_with_matches" })).text).toBe("b.yml\nc");
  expect((await grep("password", { output_mode: "count" })).text).toBe("a.yml: 80\nb.yml: 80");
});

test.each(["*.js *.ts", "*.js|*.ts", "*.js, *.ts", "a/*.js,b/**/*.ts", "a/*.{js,jsx} *.ts"])(
  "include %j is a list of globs",
  async (include) => {
    const { grep } = await workspaceWith({ "a/x.js": "word", "b/c/y.ts": "word", "z.md": "word" });
    expect((await grep("word", { include, output_mode: "files_with_matches" })).text).toBe("a/x.js\nb/c/y.ts");
  },
);

test("a table's heading masks its column in Read and Grep, however far above", async () => {
  const rows = Array.from({ length: 900 }, (_, index) => `user${index},Heron${1000 + index},a note\r\n`).join("");
  const { read, grep } = await workspaceWith({ "users.csv": `\ufeffLogin,Password,Note\r\n${rows}` });
  expect((await read("users.csv", { offset: 802, limit: 1 })).text).toMatch(
    /^802: user800,\[masked-secret:\w+\],a note/,
  );
  expect((await grep("user800", { context: 0 })).text).toMatch(
    /^users.csv\n802: user800,\[masked-secret:\w+\],a note$/,
  );
});
