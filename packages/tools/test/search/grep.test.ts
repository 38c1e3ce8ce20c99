import { appendFileSync, linkSync } from "node:fs";
import { expect, test } from "vitest";
import { ripgrep } from "../../src/search/ripgrep.js";
import { bytes, KEY, PRIVATE_KEY, TOKEN, unlabelled, utf16be, workspaceWith } from "../workspace-fixture.js";

test("matches are grouped by file and sorted, whatever the encoding and line ends", async () => {
  const ws = await workspaceWith({
    wide: utf16be("é\r\né end\r\n"),
    marked: "\ufeffé\nend\n",
    legacy: bytes("caf\xe9 end\n"),
    crlf: "end\r\nno\r\nend",
    binary: "end\n\0",
  });
  expect((await ws.grep("end$")).text.split("\n[")[0]).toBe(
    "crlf\n1: end\n3: end\nlegacy\n1: caf\ufffd end\nmarked\n2: end\nwide\n2: é end",
  );
  expect((await ws.grep("end", { path: "binary" })).text).toContain("[Binary files that match: binary.]");
});

test("a pattern or a path that starts with a dash is text", async () => {
  const ws = await workspaceWith({ "--help/a": "--files\n" });
  expect((await ws.grep("--files", { path: "--help" })).text).toBe("--help/a\n1: --files");
});

test("ripgrep's own configuration is not read", async () => {
  const ws = await workspaceWith({ a: "Word\n", "../config": "--ignore-case\n" });
  const { grep } = await ws.open({ env: { RIPGREP_CONFIG_PATH: ws.at("../config") } });
  expect((await grep("word")).text).toMatch(/^No matches/);
  expect((await grep("(?i)word")).text).toBe("a\n1: Word");
});

test("a broken regex is tried as text, and otherwise explained", async () => {
  const ws = await workspaceWith({ a: "save(x)\n" });
  expect((await ws.grep("save(")).text).toMatch(/^a\n1: save\(x\)\n\[Searched as plain text/);
  expect((await ws.grep("load(")).text).toMatch(/unclosed group/);
  expect((await ws.grep("a(?=b)")).text).toMatch(/look-around/);
  for (const pattern of ["a\nb", "", "\0", "x".repeat(200_000)])
    expect((await ws.grep(pattern)).error).toBe("bad_pattern");
  expect((await ws.grep("a", { path: "missing" })).error).toBe("not_found");
});

test("a minified line gives a short window around the match", async () => {
  const line = `${"é".repeat(500_000)}needle${"y".repeat(1_000_000)}`;
  const ws = await workspaceWith({ a: line, b: utf16be(line) });
  expect((await ws.grep("needle")).text).toMatch(/^a\n(1: …é{100}needley{294}… \[line cut\])\nb\n\1$/);
});

test("a flood of matches is cut to the first ones, and exactly the limit is not called cut", async () => {
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`d${index % 7}/${index}`, "hit\nhit\n"]));
  const ws = await workspaceWith({ ...many, log: "hit\n".repeat(3_000_000) }, { limits: { max_grep_matches: 4 } });
  const cut = "[Cut after 4 matches. Narrow the pattern, path or include.]";
  expect((await ws.grep("hit")).text).toBe(`d0/0\n1: hit\n2: hit\nd0/105\n1: hit\n2: hit\n${cut}`);
  expect((await ws.grep("hit", { path: "log" })).text).toBe(`log\n1: hit\n2: hit\n3: hit\n4: hit\n${cut}`);
  expect((await ws.grep("hit", { include: "{0,1}" })).data).toMatchObject({ cut: false, matches: { length: 4 } });
});

test("the notice of a cut survives the output limit", async () => {
  const ws = await workspaceWith(
    { a: `${"hit ".repeat(50)}\n`.repeat(50) },
    { limits: { max_tool_output_chars: 1000 } },
  );
  expect((await ws.grep("hit")).text).toMatch(/\[Cut after 4 matches.*\]$/);
});

test("a line with a secret is found by its visible text", async () => {
  const ws = await workspaceWith({ a: `token = "${TOKEN}" # old\n` });
  for (const pattern of ["token", "token.*", "old$", "^"]) {
    expect(unlabelled((await ws.grep(pattern)).text)).toBe('a\n1: token = "[masked-secret]" # old');
  }
});

test.each([
  ["ghp_aB", "ghp_zz"],
  ["t=ghp_a", "t=ghp_z"],
  ["t=ghp_a|t=", "t=ghp_z|t="],
  ["t=(ghp_a|\\[|$)", "t=(ghp_z|\\[|$)"],
  ["t=(?-u:ghp_a|[^g])", "t=(?-u:ghp_z|[^g])"],
  ["k=.{26}$", "k=.{25}$"],
  ["fake-0", "fake-1"],
  ["^MIIEvQ", "^MIIEvZ"],
  ["PASSWORD=h", "PASSWORD=z"],
])("a right guess (%s) looks like a wrong one", async (right, wrong) => {
  const ws = await workspaceWith({ a: `t=${TOKEN}\nk=${KEY}\n`, b: PRIVATE_KEY, ".env": "PASSWORD=hunter2" });
  linkSync(ws.at(".env"), ws.at("hard"));
  expect(await ws.grep(right)).toEqual(await ws.grep(wrong));
});

test("a search can be cancelled", async () => {
  const ws = await workspaceWith({ a: "word" });
  const controller = new AbortController();
  const search = ripgrep(ws.workspace.files, { args: ["word"], signal: controller.signal, onOutput() {} });
  controller.abort();
  expect((await search).code).toBe("cancelled");
});

test.runIf(process.platform === "linux")(
  "a line too long to hold in memory is still searched",
  async () => {
    const ws = await workspaceWith({ a: "needle\n", huge: "" });
    const block = Buffer.alloc(50_000_000, "x");
    for (let count = 0; count < 4; count++) appendFileSync(ws.at("huge"), block);
    appendFileSync(ws.at("huge"), "needle");
    const held = { args: ["--no-mmap", "--count", "needle", "huge"], capsMemory: true, onOutput() {} };
    expect((await ripgrep(ws.workspace.files, held)).code).toBe("line_too_long");
    expect((await ws.grep("needle")).text).toMatch(/^a\n1: needle\nhuge\n1: …x+needle \[line cut\]$/);
  },
  120_000,
);

test("a file that turns binary after a match does not cost the next file its matches", async () => {
  const late = `needle\n${"filler\n".repeat(30_000)}\0`;
  const ws = await workspaceWith(Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`f${n}`, late])));
  expect((await ws.grep("needle")).data.matches).toHaveLength(12);
});

test.each(["utf-16le", "utf-16be"])("a file in %s without a mark is named, whatever else matches", async (encoding) => {
  const wide = Buffer.from("let needle\r\n", "utf16le");
  if (encoding === "utf-16be") wide.swap16();
  const ws = await workspaceWith({ a: "needle\n", wide, ".env": wide, data: bytes("a\0b\0\0\0\x01\0") });
  const { text } = await ws.grep("needle");
  expect(text).toContain(`so not searched: wide. Search with \`encoding\` ${encoding}.]`);
  expect((await ws.grep("needle", { path: "wide" })).text).toContain("so not searched: wide.");
  expect((await ws.grep("needle", { include: "a" })).text).not.toContain("wide");
  expect((await ws.grep("needle", { encoding })).text).toMatch(/^wide\W+1\W+let needle$/);
});

test("what the rules of a submodule or an inner clone hide is named, and what a submodule tracks is searched", async () => {
  const inner = (at) => ({ [`${at}/.gitignore`]: "*.gen\n", [`${at}/a.gen`]: "needle\n" });
  const ws = await workspaceWith({ ...inner("sub"), ...inner("in/clone"), "sub/kept.gen": "needle\n" });
  for (const at of [".", "sub", "in/clone"]) ws.git("-C", at, "init");
  ws.git("-C", "sub", "add", "--force", ".gitignore", "kept.gen");
  ws.git("-C", "sub", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-m", "a");
  ws.git("submodule", "add", "./sub", "sub");
  const { text } = await (await ws.open()).grep("needle");
  expect(text).toMatch(/^sub\/kept\.gen/);
  expect(text).toContain("names them: in/clone/a.gen, sub/a.gen.");
});
