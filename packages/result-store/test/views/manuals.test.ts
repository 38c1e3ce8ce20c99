import { expect, test } from "vitest";
import { must, readerOf } from "../setup.js";

const prose = (topic) =>
  `This paragraph is about ${topic}, and it goes on for a good while after that. `.repeat(3).trim();
const page = (...blocks) => readerOf(["# Manual", prose("nothing"), ...blocks].join("\n\n"));
const first = (reader, query, budget = 3000) => reader.rank(query).best(budget)[0];
const section = (reader, heading) => must(reader.section({ heading, offset: 0, limit: 9000 }, 9000)).page.text.trim();

const OPERATORS = ["->", "->>", "#>", "#>>", "@>", "<@", "?", "?|", "?&", "||", "-", "#-", "@?", "@@", "??", "?.", "≤"];
const rows = OPERATORS.map(
  (sign, n) => `| json ${sign.replaceAll("|", "\\|")} text | Case ${n} ends. ${prose("an operator")} |`,
);
const table = page(["| Operator | Meaning |", "|---|---|", ...rows].join("\n"));

test.each(OPERATORS)("the operator %s is found beside words, under its table's header", (sign) => {
  for (const query of [`${sign} operator`, `What does the ${sign} operator do?`, `json \`${sign}\``]) {
    const [passage] = table.rank(query).best(520);
    expect(passage.text, query).toContain(`Case ${OPERATORS.indexOf(sign)} ends`);
    expect(passage.table_header ?? passage.text).toMatch(/^\| Operator \| Meaning \|/);
  }
});

test("an operator is found between operands and before a question mark, but punctuation is none", () => {
  for (const query of ["data->>'name'", "what is ->>?"]) expect(first(table, query, 520).text).toContain("Case 1 ends");
  for (const query of ["what is this paragraph about ?", "json: what is it about!!", "что это?"]) {
    expect(table.rank(query).missingIdentifiers).toEqual([]);
  }
  expect(table.rank("<=> operator").missing).toEqual(["<=>"]);
});

const program = (count) =>
  Array.from({ length: count }, (_, n) => `const v${n} = load(${n});\nsave(v${n}, options);`).join("\n\n");

test.each([
  ["flush", (code) => code],
  ["indented", (code) => code.replace(/^(?=.)/gm, "    ")],
  ["fenced", (code) => `\`\`\`js\n${code}\n\`\`\``],
])("%s code is whole, or marked as cut", (_style, write) => {
  const short = first(page(write(program(25)), prose("more")), "load(12)");
  expect(short.text).toContain(write(program(25)));
  expect(short.code_continues).toBeUndefined();
  const long = page(write(program(300)), prose("more"));
  expect(["v0", "v150", "v299"].map((query) => first(long, query).code_continues)).toEqual(["after", "both", "before"]);
  expect(first(long, "v150", 250).code_continues).toBe("both");
});

test.each([
  ["columns", 'RewriteRule  "^/a$"     "/b.html"  [L]'],
  ["settings without a sure sign", "Meta-Control-h: Backward-Kill-Word and Then Some-More"],
  ["a diff", "- static void describe(char *arg)\n+ static void describe(int last)\n  {"],
  ["plain words", "CREATE OR REPLACE FUNCTION total AS\nBEGIN\n    RETURN NEXT row FROM the table of things\nEND"],
])("code of %s is not cut unmarked", (_kind, paragraph) => {
  const reader = page(program(3), ...Array(40).fill(paragraph), "zebra(1);", ...Array(40).fill(paragraph), program(3));
  expect(first(reader, "zebra", 900).code_continues).toBe("both");
});

test("a table with a line of many blanks is read like any other", () => {
  const reader = page(`| a |\n|---|\n${" ".repeat(150_000)}x |\n${"| other |\n".repeat(200)}| zebra |`);
  expect(first(reader, "zebra").table_header).toBe("| a |");
});

test.each([
  ["--retry <num>", "--retry-delay <seconds>", "--retry", "--retry <num>"],
  ["-O, --remote-name", "-o, --output <file>", "-O", "-O, --remote-name"],
  ["`--[no-]color`", "`--colors`", "--no-color", "--[no-]color"],
  ["subprocess.run(args, *, stdin=None)¶", "class subprocess.Popen(args)¶", "subprocess.run", "subprocess.run"],
  ["pool.take(count, timeout=5)", "pool.give(item)", "take", "pool.take"],
  ["coalesce(X,Y,...)", "max(X,Y,...)", "coalesce", "coalesce"],
  ["round(X)  \nround(X,Y)", "sign(X)", "round", "round"],
  ["Popen.wait(timeout=None)¶", "Popen.kill()¶", "subprocess.Popen.wait", "Popen.wait"],
  ["wal_level (enum)", "fsync (boolean)", "wal_level", "wal_level"],
])("the entry %s names its passages, and opens as a section", (term, other, name, entry) => {
  const body = [prose("one"), "Example:", "run('x')", "Note", prose("two"), prose("three"), prose("zebras")].join(
    "\n\n",
  );
  const reader = page(other, prose("before"), term, body, other, prose("after"));
  expect(section(reader, name)).toBe(`${term}\n\n${body}`);
  expect(first(reader, "zebras", 420)).toMatchObject({ heading: "Manual", entry });
});

test("an attribute lies in its class, and a caption names no entry", () => {
  const reader = page(
    "class a.B¶",
    prose("it"),
    "size¶",
    `${prose("size")} ${prose("zebras").repeat(2)}`,
    "a.c()¶",
    prose("c"),
  );
  expect(section(reader, "a.B")).toContain("zebras");
  expect(section(reader, "size")).toMatch(/^size¶/);
  expect(first(reader, "zebras", 500).entry).toBe("a.B.size");
  expect(first(page("By Our Staff", prose("it"), prose("more"), prose("zebras")), "zebras", 400).entry).toBeUndefined();
});

test.each([
  ["won't", "It won’t."],
  ["won’t", "It won't."],
  ['say "no"', "They say “no”."],
  ["10 MB", "Up to 10\u00a0MB."],
  ["line two", "The line\n  two."],
  ["1990-95", "In 1990–95."],
  ["café", "A cafe\u0301."],
  ["wait...", "Wait…"],
])("find takes %j for %j", (literal, text) => {
  expect(readerOf(text).find(literal, 0, 1000).total_matches).toBe(1);
});

test.each([
  ["early-life", "## 2. Early life"],
  ["%D0%96%D0%B8%D0%B7%D0%BD%D1%8C_%D0%B8", "## Жизнь и"],
  ["fscpsrc-dest", "## fs.cp(src, dest)"],
  ["GUC-WAL-LEVEL", "wal_level (enum)"],
  ["subprocess.Popen.wait", "Popen.wait(timeout=None)¶"],
  ["-o", "-o, --output <file>"],
  ["rewriterule", "## RewriteRule Directive ¶"],
  [":~:text=about%20zebras", prose("zebras")],
])("the fragment #%s points at %s", (fragment, line) => {
  const reader = page(
    "## Life",
    prose("life"),
    "-O, --remote",
    prose("it"),
    "## Settings",
    prose("it"),
    line,
    prose("more"),
  );
  expect(reader.anchor(fragment, 2000).text.startsWith(line)).toBe(true);
});

test("a method is found by the full name that its page never spells out", () => {
  const reader = page(
    ...["os.stat(path)¶", prose("os and stat"), "class os.DirEntry¶", prose("os.DirEntry")],
    ...["stat(*, follow=True)¶", prose("zebras"), "name¶", prose("it"), "os.walk(top)¶", prose("trees")],
  );
  const method = `stat(*, follow=True)¶\n\n${prose("zebras")}`;
  expect(section(reader, "os.DirEntry.stat")).toBe(method);
  expect(reader.anchor("os.DirEntry.stat", 2000).text.trim()).toBe(method);
  expect(section(reader, "os.DirEntry")).toMatch(/name¶[^¶]*$/);
  expect(reader.rank("os.DirEntry.stat")).toMatchObject({ strength: "decisive", missing: [] });
  expect(first(reader, "os.DirEntry.stat")).toMatchObject({ text: method, entry: "class os.DirEntry" });
  expect(reader.rank("os.Other.stat").missingIdentifiers).toEqual(["os.Other.stat"]);
});

test("a table's row opens by the name that it defines, and outranks mentions of its operator", () => {
  const row = "| json_each ( json ) → setof record | Expands an object. |";
  const mentions = Array.from({ length: 9 }, (_, n) => `The filter operator $.a${n} ? (x) ? (y). ${prose("filters")}`);
  const reader = page(["| Name | Meaning |", "|---|---|", row, ...rows].join("\n"), ...mentions);
  expect(section(reader, "json_each")).toBe(row);
  expect(first(reader, "? operator", 520).text).toContain("| json ? text |");
});

test("a box with a heading of its own does not end its section", () => {
  const reader = page(
    "### Operators",
    prose("it"),
    "### Note",
    prose("care"),
    prose("zebras"),
    "### Paths",
    prose("x"),
  );
  expect(section(reader, "Operators")).toContain("zebras");
  expect(first(reader, "zebras", 400).heading).toBe("Operators");
});

test("leads name where the matches that were not shown are", () => {
  const entries = ["--one", "--two", "--six"].flatMap((flag, n) => [flag, prose("zebras ".repeat(3 - n))]);
  const reader = page("## Cats", prose("cats"), "## Flags", ...entries);
  const ranked = reader.rank("zebras");
  const { outline } = ranked.leads(400, ranked.best(450));
  expect(outline.map(({ heading, level }) => `${level} ${heading}`)).toEqual(["3 --two", "3 --six"]);
  expect(must(reader.section({ ...outline[0], limit: 5 }, 900)).page.text).toBe("--two");
});

test.each(["Dr. Zebra", "John F. Zebra", "U.S. Zebra", "105,000 zebras"])(
  "a long paragraph is not cut in %j",
  (name) => {
    const words = (count) => "word ".repeat(count);
    const { candidates } = page(`${words(70)}${name} ${words(90)}`)
      .rank("zebra")
      .shortlist(9000);
    expect(candidates.filter(({ text }) => text.includes(name))).toHaveLength(1);
  },
);
