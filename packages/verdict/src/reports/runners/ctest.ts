import { type Counts, NO_TESTS, type Reading } from "../report.js";
import { failedTest, sections } from "../scan.js";

export function readCtest(text: string): Reading | undefined {
  if (!/^(?:\d+% tests passed, \d+ tests? failed out of \d+|No tests were found!!!)$/m.test(text)) return undefined;
  const counts: Counts = { ...NO_TESTS };
  const results = sections(
    text,
    /^ *\d+\/\d+ Test +#\d+: (.*?) \.+(?:\*\*\*| +)(\S.*?) +[\d.]+ sec$/gm,
    /^ *Start +\d|^\d+% /m,
  );
  const failures = results.flatMap(({ head: [, name, result = ""], body }) => {
    const status = result === "Passed" ? "passed" : /Disabled|Skipped/.test(result) ? "skipped" : "failed";
    counts[status]++;
    return status === "failed" ? [failedTest(name, body.trim() ? body : result)] : [];
  });
  return { counts, failures };
}
