import type { Reading } from "../report.js";
import { failedTest, sections, totalCounts } from "../scan.js";

// These two read the console, for a run whose XML reports are not at hand.

export function readMaven(text: string): Reading | undefined {
  const summary = /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/gm;
  const excused = /^\[INFO\] (?:Tests are skipped|No tests to run)\.$/gm;
  const patterns = { all: /run: (\d+)/g, failed: /(?:Failures|Errors): (\d+)/g, skipped: /Skipped: (\d+)/g };
  const counts = totalCounts(text, summary, patterns) ?? totalCounts(text, excused, patterns);
  if (!counts) return undefined;
  const failures = sections(text, /^\[ERROR\] (?:Failures|Errors): *$/gm, /^\[\w+\] Tests run:/m).flatMap(({ body }) =>
    [...body.matchAll(/^\[ERROR\] {3}(?!Run \d)([^\s:]+)\S* *(?:» )?(.*)/gm)].map(([, name, error]) =>
      failedTest(name, error),
    ),
  );
  return { counts, failures };
}

export function readGradle(text: string): Reading | undefined {
  if (!/^> Task :(?:\S+:)?\w*[tT]est(?: |$)|^\d+ tests? completed/m.test(text)) return undefined;
  const counts = totalCounts(text, /^\d+ tests? completed.*/gm, {
    all: /^(\d+)/gm,
    failed: /(\d+) failed/g,
    skipped: /(\d+) skipped/g,
  });
  const failed = sections(text, /^(\S.* > .*) FAILED$/gm, /\n\n/);
  return { counts, failures: failed.map(({ head, body }) => failedTest(head[1]?.replaceAll(" > ", "."), body)) };
}
