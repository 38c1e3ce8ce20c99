import { posix } from "node:path";
import { type Code, literalsIn, readCode } from "../code/code.js";
import { withRole } from "../files/edits.js";
import { looksLikeTest } from "../files/roles.js";
import { faultsOf } from "../reports/compare.js";
import type { Study } from "../study.js";

const MAX_TEST_FILES = 40;

interface TestText {
  code: Code;
  /** For each line, its strings and numbers. */
  lines: string[][];
  /** Whether the work wrote this version. */
  isNew: boolean;
  /** Whether it is either version of a file that the work changed. */
  isChanged: boolean;
}

export type NearestTests = () => Promise<TestText[]>;

/** The tests nearest to the work, read when they are first needed. */
export function nearestTestsOf(study: Study): NearestTests {
  let tests: Promise<TestText[]> | undefined;
  return () => {
    tests ??= readNearestTests(study);
    return tests;
  };
}

async function readNearestTests({ edits, checks, tree }: Study): Promise<TestText[]> {
  const changed = withRole(edits, "test", "support");
  const stems = withRole(edits, "source").map(({ path }) => posix.parse(path).name.toLowerCase());
  const failures = checks
    .flatMap(({ before }) => (before ? faultsOf(before) : []))
    .map(({ name, detail }) => name + detail)
    .join("\n");
  const nearness = (path: string) =>
    Number(failures.includes(posix.basename(path))) * 2 +
    Number(stems.some((stem) => path.toLowerCase().includes(stem)));
  const scripts = checks.flatMap(({ expanded }) => expanded.before.split(/\s+/));
  const others = (await tree.list())
    .filter((path) => (looksLikeTest(path) || scripts.includes(path)) && !edits.some((edit) => edit.path === path))
    .map((path) => ({ path, rank: nearness(path) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_TEST_FILES);
  const unchanged = await Promise.all(others.map(async ({ path }) => readCode(path, await tree.read(path))));
  // Tests inside a Rust file that the work left alone are blanked in its edit.
  const inline = await Promise.all(
    withRole(edits, "source")
      .filter(({ path }) => path.endsWith(".rs") && !changed.some((edit) => edit.path === path))
      .map(async ({ path }) =>
        readCode(path, (await tree.read(path))?.replace(/^[\s\S]*?(?=#\[(?:cfg\()?test|$(?![\s\S]))/, "")),
      ),
  );
  const textOf = (code: Code) => ({
    code,
    lines: code.live.split("\n").map((line) => literalsIn(line.slice(0, 1000))),
  });
  return [
    ...[...unchanged, ...inline].map((code) => ({ ...textOf(code), isNew: false, isChanged: false })),
    ...changed.flatMap(({ before, after }) => [
      { ...textOf(before), isNew: false, isChanged: true },
      { ...textOf(after), isNew: true, isChanged: true },
    ]),
  ];
}
