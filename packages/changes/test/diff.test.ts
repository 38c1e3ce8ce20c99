import fc from "fast-check";
import { expect, it } from "vitest";
import { editsBetween } from "../src/read/lines.js";
import { createProject, folderAt, numbered } from "./project.js";

async function expectApplies(project, files) {
  project.sh("cp -a . ../twin");
  const twin = folderAt(`${project.home}/twin`);
  const job = project.startJob();
  await job.command(files);
  const changeSet = await job.finish();
  twin.write({ "../patch": changeSet.diff() });
  twin.sh("git apply ../patch");
  return { twin, changeSet, diff: changeSet.diff() };
}

const executable = (text) => ({ bytes: Buffer.from(text), mode: 0o755 });
const bytes = (text) => Buffer.from(text, "latin1");

it("writes a diff that git applies, for every kind of change", async () => {
  const names = ["with space", "отчёт.txt", 'q"uote', "tab\there", "trailing "];
  const files = { mode: "m\n", both: "b\n", empty: "", gone: "g", crlf: "a\r\nb\r\n", bom: "\ufeffa\n", link: "l\n" };
  const project = createProject({ ...files, ...Object.fromEntries(names.map((name) => [name, "old"])) });
  const { twin } = await expectApplies(project, {
    ...{
      mode: executable("m\n"),
      both: executable("b\nc\n"),
      empty: null,
      gone: null,
      blank: "",
      link: { link: "mode" },
    },
    ...{ crlf: "a\r\nc\r\n", bom: "\ufeffб\n" },
    ...Object.fromEntries(names.map((name) => [name, "new\n"])),
  });
  expect(twin.snapshot()).toEqual(project.snapshot());
});

it("shows text in any encoding without guessing it, and git applies the rest", async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const files = (n) => ({
    a: `${n}\n`,
    cp1251: bytes(`// \xcf\xf0\xe8\nx = ${n}\n`),
    far: bytes(`// \xe9\n${numbered(9, { 9: n })}`),
    gbk: bytes(`s = "\xc4\xa3\xb0\xe5${n}"\n`),
    image: Buffer.from([0, n]),
    sjis: bytes(`\x95\x5c ${n}\n`),
    wide: utf16(`привет\r\n${n} \ud800\r\n`),
    wideBig: utf16(`你好 ${n}\n`).swap16(),
  });
  const project = createProject(files(1));
  const start = project.snapshot();
  const { twin, diff, changeSet } = await expectApplies(project, files(2));
  expect(diff).toContain(" // \\xcf\\xf0\\xe8\n-x = 1\n+x = 2\n");
  expect(diff).toContain('\n+s = "\\xc4\\xa3\\xb0\\xe52"\n');
  expect(diff).toContain("\n+\\x95\\ 2\n");
  expect(diff).toContain("привет\r\n-1 \\ud800\r\n+2 \\ud800\r\n");
  expect(diff).toContain("# modified, not for git apply (UTF-16BE): wideBig\n");
  expect(diff).toContain("+\ufeff你好 2\n");
  expect(diff).toContain("# modified, not shown (binary or large): image\n");
  expect(diff).not.toContain("\ufffd");
  expect(["gbk", "wide", "image"].map(changeSet.lineCounts)).toEqual([
    ...Array(2).fill({ insertions: 1, deletions: 1 }),
    undefined,
  ]);
  expect(changeSet.versions("gbk")).toMatchObject({ before: { bytes: files(1).gbk }, after: { bytes: files(2).gbk } });
  const { a, far } = project.snapshot();
  expect(twin.snapshot()).toEqual({ ...start, a, far });
});

it("writes a diff that git applies, for random texts", async () => {
  const text = fc.array(fc.constantFrom("a\n", "a\n", "b\n", "c\r\n", "\n", "d", "-- e\n"), { size: "medium" });
  const pairs = fc.sample(fc.tuple(text, text, text, text), { seed: 6, numRuns: 200 });
  const side = (pick) => Object.fromEntries(pairs.map((parts, n) => [`f${n}`, pick(parts).flat().join("")]));
  const project = createProject(side(([a, b, c]) => [a, b, c]));
  const { twin } = await expectApplies(
    project,
    side(([a, b, c, d]) => [d, b, a.slice(2), c]),
  );
  expect(twin.snapshot()).toEqual(project.snapshot());
});

it("copes with large files that are rewritten or repetitive", async () => {
  const digits = (step) => Array.from({ length: 100_000 }, (_, n) => `${Math.floor(n * step) % 3}\n`).join("");
  const project = createProject({ rewritten: numbered(150_000), repetitive: digits(Math.PI) });
  const { twin } = await expectApplies(project, {
    rewritten: numbered(150_000).toUpperCase(),
    repetitive: digits(Math.E),
  });
  expect(twin.sh("diff -r . ../project")).toBe("");
});

it("finds a few edits in a repetitive file exactly", () => {
  const before = Array.from({ length: 20_000 }, (_, n) => `${n % 2}\n`);
  expect(editsBetween(before, before.toSpliced(19_000, 0, "y\n").toSpliced(10, 0, "x\n"))).toEqual([
    { oldStart: 10, oldEnd: 10, newStart: 10, newEnd: 11 },
    { oldStart: 19_000, oldEnd: 19_000, newStart: 19_001, newEnd: 19_002 },
  ]);
});
