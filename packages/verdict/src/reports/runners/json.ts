import { parseJson } from "@understudy/base";
import * as z from "zod";
import { addCounts, type Diagnostic, type Reading } from "../report.js";
import { failedTest } from "../scan.js";

/** A line that holds a whole value, or an indented value from its first line to its last. */
const DOCUMENT = /^(?:(?:\{"|\[\{").*|[{[]\n(?: .*\n)+[}\]])\n?/gm;

const goEvent = z.object({ Action: z.string(), Package: z.string().default(""), Output: z.string().default("") });
const cargoEvent = z
  .object({ reason: z.string(), message: z.object({ rendered: z.string() }).optional() })
  .transform(({ message }) => message?.rendered ?? "");

/** vitest writes jest's format. */
const jest = z
  .object({
    numPassedTests: z.number(),
    numFailedTests: z.number(),
    numPendingTests: z.number(),
    testResults: z.array(
      z.object({
        name: z.string(),
        status: z.string(),
        message: z.string().optional(),
        assertionResults: z.array(
          z.object({
            ancestorTitles: z.array(z.string()),
            title: z.string(),
            status: z.string(),
            failureMessages: z.array(z.string()).nullish(),
          }),
        ),
      }),
    ),
  })
  .transform(
    (run): Reading => ({
      counts: { passed: run.numPassedTests, failed: run.numFailedTests, skipped: run.numPendingTests },
      failures: run.testResults.flatMap(({ name, status, message, assertionResults }) => {
        const failed = assertionResults.filter((test) => test.status === "failed");
        if (status === "failed" && failed.length === 0) return [failedTest(name, message, true)];
        return failed.map((test) =>
          failedTest([name, ...test.ancestorTitles, test.title].join(" > "), test.failureMessages?.join("\n")),
        );
      }),
    }),
  );

const mocha = z
  .object({
    stats: z.object({ passes: z.number(), failures: z.number(), pending: z.number() }),
    failures: z.array(z.object({ fullTitle: z.string(), err: z.object({ stack: z.string().optional() }) })),
  })
  .transform(
    ({ stats, failures }): Reading => ({
      counts: { passed: stats.passes, failed: stats.failures, skipped: stats.pending },
      failures: failures.map(({ fullTitle, err }) => failedTest(fullTitle, err.stack)),
    }),
  );

const eslintMessage = z.object({
  ruleId: z.string().nullable(),
  severity: z.number(),
  message: z.string(),
  line: z.number().default(0),
});
const eslint = z
  .array(z.object({ filePath: z.string(), messages: z.array(eslintMessage) }))
  .transform((files) =>
    files.flatMap(({ filePath: path, messages }) =>
      messages
        .filter(({ severity }) => severity === 2)
        .map(({ line, ruleId, message }): Diagnostic => ({ path, line, rule: ruleId ?? "", message, isLint: true })),
    ),
  );

/** Takes the JSON out of an output. Go's and cargo's events wrap their usual text, which is put in their place. */
export function readJson(output: string): { text: string; reading?: Reading; diagnostics: Diagnostic[] } {
  const readings: Reading[] = [];
  const diagnostics: Diagnostic[][] = [];
  // Go's packages run at the same time.
  const goPackages = new Map<string, string>();
  const rest = output.replace(DOCUMENT, (json) => {
    const value = parseJson(json);
    const event = goEvent.safeParse(value).data;
    if (event) {
      goPackages.set(event.Package, (goPackages.get(event.Package) ?? "") + event.Output);
      return "";
    }
    const wrapped = cargoEvent.safeParse(value).data;
    if (wrapped !== undefined) return wrapped;
    const reading = jest.safeParse(value).data ?? mocha.safeParse(value).data;
    const linted = eslint.safeParse(value).data;
    if (reading) readings.push(reading);
    if (linted) diagnostics.push(linted);
    return reading || linted ? "" : json;
  });
  const counts = addCounts(readings.flatMap((reading) => reading.counts ?? []));
  const reading = { counts, failures: readings.flatMap(({ failures }) => failures) };
  const text = [rest, ...goPackages.values()].join("");
  return { text, ...(readings.length > 0 && { reading }), diagnostics: diagnostics.flat() };
}
