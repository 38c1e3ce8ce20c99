import type { Reading } from "../report.js";
import { failedTest, onceEach, sections, wordCounts } from "../scan.js";

/** Leads with the panic's message, and drops the backtrace. */
const panicIn = (output: string) =>
  output
    .replace(/^[\s\S]*?thread '.*panicked at (\S+):\n([\s\S]*)/, "$2\nat $1")
    .replace(/^ *(?:stack backtrace:|\d+: .*|note: (?:run with|Some details).*|at (?:\/rustc|\.\/).*)\n/gm, "");

export function readCargo(text: string): Reading | undefined {
  const counts = wordCounts(text, /^test result: .*/gm);
  if (!counts) return undefined;
  const details = new Map(
    sections(text, /^---- (.*) stdout ----$/gm, /^failures:$/m).map(({ head, body }) => [head[1], body]),
  );
  const names = [...text.matchAll(/^failures:\n((?: {4}.*\n)+)/gm)].flatMap(([, list = ""]) =>
    list.trim().split(/\n */),
  );
  // A doctest's line moves with every edit above it.
  const failures = names.map((name) => failedTest(name.replace(/ \(line \d+\)/, ""), panicIn(details.get(name) ?? "")));
  return { counts, failures };
}

export function readNextest(text: string): Reading | undefined {
  const counts = wordCounts(text, /^ *Summary \[.*\] [\d/]+ tests? run: .*/gm);
  if (!counts) return undefined;
  const result = /^ *(?:TRY \d+ )?([A-Z][A-Z-]+) \[.{1,12}s\] (?:\(.*?\) )?(.*)$/gm;
  const lines = sections(text, result, /^─{5}/m);
  const details = new Map(lines.toReversed().map(({ head, body }) => [head[2], body]));
  const last = new Map(lines.map(({ head }) => [head[2], head[1] ?? ""]));
  const failed = [...last].filter(([, status]) => /^(?:FAIL|SIG|TIMEOUT|ABORT|LEAK-FAIL)/.test(status));
  return { counts, failures: onceEach(failed.map(([name]) => failedTest(name, panicIn(details.get(name) ?? "")))) };
}
