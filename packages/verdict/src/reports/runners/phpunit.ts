import type { Reading } from "../report.js";
import { failedTest, sections, totalCounts } from "../scan.js";

export function readPhpunit(text: string): Reading | undefined {
  const counts = totalCounts(text, /^(?:OK \(\d+ tests?, |Tests: \d+, Assertions: |No tests executed!).*/gm, {
    all: /^(?:OK \(|Tests: )(\d+)/gm,
    failed: /(?:Errors|Failures): (\d+)/g,
    skipped: /(?:Skipped|Incomplete): (\d+)/g,
  });
  if (!counts) return undefined;
  const lists = sections(text, /^There (?:was|were) \d+ (?:error|failure)s?:$/gm, /^(?:--|ERRORS!|FAILURES!)$/m);
  const failed = lists.flatMap(({ body }) =>
    sections(body, /^\d+\) (\S+::\S+(?: with data set (?:#\d+|".*?"))?).*$/gm),
  );
  return { counts, failures: failed.map(({ head, body }) => failedTest(head[1], body)) };
}
