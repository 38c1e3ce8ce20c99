import fc from "fast-check";
import { expect, it } from "vitest";
import { editsBetween } from "../../src/read/lines.js";
import { createProject, numbered } from "./project.js";

async function expectApplies(project, change) {
  const twin = project.create("twin", "plain", {});
  project.sh("cp -a . ../twin");
  const job = project.startJob();
  await job.command(change);
  const diff = (await job.finish()).diff();
  twin.write({ "../patch": diff });
  twin.git("apply", "../patch");
  return { twin, diff };
}

it("writes a diff that git applies, for every kind of change", async () => {
  const names = ["with space", "отчёт.txt", 'q"uote', "tab\there", "trailing "];
  const files = { mode: "m\n", both: "b\n", empty: "", gone: "g", crlf: "a\r\nb\r\n", bom: "\ufeffa\n", link: "l\n" };
  const project = createProject("plain", { ...files, ...Object.fromEntries(names.map((name) => [name, "old"])) });
  const { twin } = await expectApplies(project, () => {
    project.sh("chmod +x mode both; echo c >> both; rm empty gone link; touch blank; ln -s mode link");
    project.write({
      crlf: "a\r\nc\r\n",
      bom: "\ufeffb\n",
      ...Object.fromEntries(names.map((name) => [name, "new\n"])),
    });
  });
  expect(twin.snapshot()).toEqual(project.snapshot());
});

it("names the files that it cannot show, and still applies", async () => {
  const project = createProject("plain", { a: "a\n", image: Buffer.from([0, 1]), latin: Buffer.from([0xe9]) });
  const { twin, diff } = await expectApplies(project, "chmod +x a; echo x >> image; echo x >> latin");
  expect(diff).toMatch(/^# modified, not shown \(binary or large\): image\n# modified, .*: latin\ndiff --git/);
  expect(twin.snapshot().a).toBe(project.snapshot().a);
});

it("writes a diff that git applies, for random texts", async () => {
  const text = fc.array(fc.constantFrom("a\n", "a\n", "b\n", "c\r\n", "\n", "d", "-- e\n"), { size: "medium" });
  const pairs = fc.sample(fc.tuple(text, text, text, text), { seed: 6, numRuns: 200 });
  const side = (pick) => Object.fromEntries(pairs.map((parts, n) => [`f${n}`, pick(parts).flat().join("")]));
  const project = createProject(
    "plain",
    side(([a, b, c]) => [a, b, c]),
  );
  const { twin } = await expectApplies(project, () => project.write(side(([a, b, c, d]) => [d, b, a.slice(2), c])));
  expect(twin.snapshot()).toEqual(project.snapshot());
});

it("copes with large files that are rewritten or repetitive", async () => {
  const digits = (step) => Array.from({ length: 100_000 }, (_, n) => `${Math.floor(n * step) % 3}\n`).join("");
  const project = createProject("plain", { rewritten: numbered(150_000), repetitive: digits(Math.PI) });
  const { twin } = await expectApplies(project, () =>
    project.write({ rewritten: numbered(150_000).toUpperCase(), repetitive: digits(Math.E) }),
  );
  expect(twin.run("diff", "-r", ".", project.root)).toBe("");
});

it("finds a few edits in a repetitive file exactly", () => {
  const before = Array.from({ length: 20_000 }, (_, n) => `${n % 2}\n`);
  expect(editsBetween(before, before.toSpliced(19_000, 0, "y\n").toSpliced(10, 0, "x\n"))).toEqual([
    { oldStart: 10, oldEnd: 10, newStart: 10, newEnd: 11 },
    { oldStart: 19_000, oldEnd: 19_000, newStart: 19_001, newEnd: 19_002 },
  ]);
});
