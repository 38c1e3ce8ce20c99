import type { Reading } from "../report.js";
import { failedTest, sections, total, totalCounts, wordCounts } from "../scan.js";

const PYTEST_SUMMARY =
  /^(?:=+ )?(?:\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?)|no tests ran).* in [\d.]+ ?s.*/gm;

export function readPytest(text: string): Reading | undefined {
  const counts = wordCounts(text, PYTEST_SUMMARY);
  if (!counts && !/^=+ (?:FAILURES|ERRORS|short test summary info) =+$/m.test(text)) return undefined;
  const tracebacks = sections(text, /^_+ (?!_ )(?:ERROR (?:at \w+ of |(collecting) ))?(.+?) _+$/gm, /^={3,} /m).map(
    ({ head, body }) =>
      failedTest(head[2], `${body.match(/^(?:E |>|\S+:\d+: \w+$).*/gm)?.join("\n") ?? body}`, !!head[1]),
  );
  const byTitle = new Map(tracebacks.map(({ name, detail }) => [name, detail]));
  // The short summary has the whole ids. A parameter may hold " - ", which otherwise starts the message.
  const listed = sections(text, /^=+ short test summary info =+$/gm, /^={3,} /m).flatMap(({ body }) =>
    [...body.matchAll(/^(FAILED|ERROR) ([^[\n]+?(?:\[(?:[^[\]\n]|\[[^[\]\n]*\])*\]|\[.*?\])?)(?: - (.*))?$/gm)].map(
      ([, kind, id = "", message]) => {
        const title = id.replace(/^.*?::/, "").replaceAll("::", ".");
        return failedTest(id, byTitle.get(title) ?? message, kind === "ERROR" && !id.includes("::"));
      },
    ),
  );
  const isListed = listed.length > 0 || counts?.failed === 0;
  return { counts, failures: isListed ? listed : tracebacks };
}

export function readUnittest(text: string): Reading | undefined {
  const counts = totalCounts(text, /^Ran \d+ tests? in .*\n\n.*/gm, {
    all: /^Ran (\d+)/gm,
    failed: /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g,
    skipped: /(?:skipped|expected failures)=(\d+)/g,
  });
  if (!counts) return undefined;
  const failed = sections(text, /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \((\S+)\)(.*)$/gm, /^-{70}\nRan /m);
  const failures = failed.map(({ head: [, method = "", owner = "", subtest], body }) => {
    const unloaded = owner.includes("_FailedTest");
    const id = unloaded ? method : owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
    // The error comes last in a traceback, and matters most.
    const start = [...body.matchAll(/^ {2}.*\n(?=\S)/gm)].at(-1);
    const at = start ? start.index + start[0].length : 0;
    const frames = body.slice(0, at).match(/^ {2}File .*/gm) ?? [];
    return failedTest(`${id}${subtest}`, [body.slice(at).trim(), ...frames.slice(-3)].join("\n"), unloaded);
  });
  // The total counts a test once, and the failures count each of its subtests.
  const repeats = failed.length - new Set(failed.map(({ head: [, method, owner] }) => `${owner} ${method}`)).size;
  const passed = total(text, /^Ran (\d+) tests? in /gm) - counts.failed - counts.skipped + repeats;
  return { counts: { ...counts, passed: Math.max(0, passed), failed: counts.failed - repeats }, failures };
}
