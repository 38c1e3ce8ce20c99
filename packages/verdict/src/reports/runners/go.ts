import { NO_TESTS, type Reading } from "../report.js";
import { failedTest, sections } from "../scan.js";

const PACKAGE_END = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/gm;

/** A subtest's own name may hold slashes, so each beginning of it may be its parent's. */
const parentsOf = (names: readonly string[]) =>
  new Set(names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))));

/** Counts, in one package's output, the tests with this verdict that have no subtests. */
function countLeaves(output: string, verdict: string): number {
  const results = [...output.matchAll(/^ *--- (\w+): (\S+)/gm)].map(([, status, name = ""]) => ({ status, name }));
  const parents = parentsOf(results.map(({ name }) => name));
  return results.filter(({ status, name }) => status === verdict && !parents.has(name)).length;
}

export function readGo(text: string): Reading | undefined {
  const ends = [...text.matchAll(PACKAGE_END)];
  if (ends.length === 0) return undefined;
  const outputs = ends.map((end, at) => text.slice(ends[at - 1]?.index ?? 0, end.index));
  const failures = ends.flatMap((end, at) => {
    if (end[1] !== "FAIL") return [];
    const output = outputs[at] ?? "";
    const label = end[2]?.split("/").at(-1);
    const failed = sections(output, /^ *--- FAIL: (\S+) .*$/gm, /^(?:FAIL|=== | *--- )/m);
    // With -v, what a test logs comes before its verdict.
    const logs = new Map(
      sections(output, /^=== (?:RUN|CONT|NAME) +(\S+)$/gm, /^ *--- /m).map(({ head, body }) => [head[1], body]),
    );
    const parents = parentsOf(failed.map(({ head: [, name = ""] }) => name));
    const tests = failed
      .filter(({ head }) => !parents.has(head[1] ?? ""))
      .map(({ head: [, name], body }) => failedTest(`${label} ${name}`, body.trim() ? body : logs.get(name)));
    // A panic ends the package's run, so the tests after it never ran.
    const panic = output.search(/^panic: /m);
    const isCutShort = tests.length === 0 || panic >= 0;
    return isCutShort
      ? [...tests, failedTest(end[2], panic < 0 ? output || end[3] : output.slice(panic), true)]
      : tests;
  });
  const count = (verdict: string) => outputs.reduce((sum, output) => sum + countLeaves(output, verdict), 0);
  if (/^=== RUN /m.test(text)) {
    const failed = failures.filter(({ unloaded }) => !unloaded).length;
    return { counts: { passed: count("PASS"), failed, skipped: count("SKIP") }, failures };
  }
  const ranNothing = ends.every(([, , , note]) => /\[no test(?:s to run| files)\]/.test(note ?? ""));
  return { counts: ranNothing ? NO_TESTS : undefined, failures };
}
