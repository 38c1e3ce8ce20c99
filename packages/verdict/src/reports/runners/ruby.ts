import type { Reading } from "../report.js";
import { failedTest, sections, totalCounts } from "../scan.js";

export function readRspec(text: string): Reading | undefined {
  const counts = totalCounts(text, /^\d+ examples?, \d+ failures?.*/gm, {
    all: /^(\d+)/gm,
    failed: /(\d+) failure/g,
    skipped: /(\d+) pending/g,
  });
  if (!counts) return undefined;
  const withoutSource = (body: string) => body.replace(/^ *Failure\/Error: .*/m, "");
  const failed = sections(text, /^Failures:$/gm, /^Finished in /m).flatMap(({ body }) =>
    sections(body, /^ {2}\d+\) (.*)$/gm),
  );
  const unloaded = sections(text, /^An error occurred while loading (.*)\.$/gm, /^Finished in /m);
  return {
    counts,
    failures: [
      ...failed.map(({ head, body }) => failedTest(head[1], withoutSource(body))),
      ...unloaded.map(({ head, body }) => failedTest(head[1], withoutSource(body), true)),
    ],
  };
}

export function readTestUnit(text: string): Reading | undefined {
  const counts = totalCounts(text, /^\d+ tests, \d+ assertions, .* \d+ omissions/gm, {
    all: /^(\d+)/gm,
    failed: /(\d+) (?:failures|errors)/g,
    skipped: /(\d+) (?:pendings|omissions)/g,
  });
  if (!counts) return undefined;
  const failed = sections(text, /^(?:Failure|Error):\s+(test.*?\([\w:]+\))(?:: ?|$)/gm, /^={20}/m);
  const withoutSource = (body: string) => body.replace(/^ +(?:=> )?\d+:.*\n/gm, "");
  return { counts, failures: failed.map(({ head, body }) => failedTest(head[1], withoutSource(body))) };
}

export function readMinitest(text: string): Reading | undefined {
  const counts = totalCounts(text, /^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips/gm, {
    all: /^(\d+)/gm,
    failed: /(\d+) (?:failures|errors)/g,
    skipped: /(\d+) skips/g,
  });
  if (!counts) return undefined;
  const failed = sections(
    text,
    /^ *(?:\d+\) )?(?:Failure|Error):\n(.*?)(?: \[\S+\])?:$/gm,
    /^\d+ runs, |^ *\d+\) Skipped/m,
  );
  // The specification style numbers its tests, so one that is put in renames the rest.
  return { counts, failures: failed.map(({ head, body }) => failedTest(head[1]?.replace(/test_\d{4}_/, ""), body)) };
}
