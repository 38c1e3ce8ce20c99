import { abbreviate, keepHead } from "@understudy/base";
import { counted, listed } from "../wording.js";
import { compareRuns, type Fault, faultsOf, isBlind, isGreen, type ReportedRun } from "./compare.js";
import type { TestReport } from "./report.js";

const MAX_SHOWN_FAULTS = 3;
const MAX_LINE_CHARS = 180;
const MIN_DETAIL_CHARS = 300;

const FOREIGN_FRAME =
  /node:internal|\(node:|node_modules|site-packages|<anonymous>\)$|^\s*at (?:org\.(?:junit|gradle|apache)|java\.|jdk\.|com\.sun|worker\.)/;
const NOT_THE_MESSAGE =
  /^(?:at |[>❯›#] ?|\d+ ?[|:]|\||[-+]+ (?:expected|actual|Expected|Received)|@@|Difference|[-=^~\s]*$|\S+:\d+$)/;
const GOES_ON = /^(?:(?:expected|received|actual|got|left|right):|[-+] ?\S)/i;

/** What went wrong, in one line. */
function gistOf(detail: string): string {
  const lines = detail.split("\n").map((line) => line.replace(/^E /, "").trim());
  const telling = lines.filter((line) => !NOT_THE_MESSAGE.test(line));
  const start = Math.max(
    0,
    telling.findIndex((line) => /^[\w.]*(?:Error|Exception)(?: \[\w+\])?:/.test(line)),
  );
  let gist = telling[start] ?? "";
  const lacksValues = GOES_ON.test(gist) || !/\d/.test(gist);
  for (const line of telling.slice(start + 1, start + 3)) {
    if (!gist.endsWith(":") && !(lacksValues && GOES_ON.test(line))) break;
    gist += ` ${line}`;
    if (!GOES_ON.test(line)) break;
  }
  return gist.replace(/\s+/g, " ");
}

function countsOf({ counts, runners, failures }: TestReport, diagnostics: number): string {
  const parts = Object.entries(counts ?? {}).flatMap(([status, count]) => (count > 0 ? [`${count} ${status}`] : []));
  if (counts && parts.length === 0) parts.push("No test ran");
  if (!counts && runners.length > 0) parts.push(failures.length > 0 ? `${failures.length} failed` : "No test failed");
  if (diagnostics > 0) parts.push(counted(diagnostics, "error"));
  return parts.join(", ");
}

/** Each fault with how it stood before, where that is known. What broke comes first. */
function labelled(run: ReportedRun, before: ReportedRun | undefined): Fault[] {
  if (!before) return faultsOf(run);
  const { broke, stillFailing } = compareRuns(before, run);
  const label = (faults: Fault[], word: string) =>
    faults.map((fault) => ({ ...fault, name: `${word}: ${fault.name}` }));
  return [...label(broke, isBlind(before, run) ? "Fails" : "Broke"), ...label(stillFailing, "Still fails")];
}

/** The counts, the first failures and what was fixed. Without a named failure, the end of the output. */
export function summarizeRun(run: ReportedRun, before?: ReportedRun): string {
  const faults = labelled(run, before);
  const fixed = before ? compareRuns(before, run).fixed : [];
  const counts = countsOf(run.report, faults.filter(({ diagnostic }) => diagnostic).length);
  const { tail } = run.report;
  const unexplained = isGreen(run) ? (counts ? [] : tail.slice(-1)) : faults.length > 0 ? [] : tail;
  const lines = [
    counts,
    ...faults.slice(0, MAX_SHOWN_FAULTS).map(({ name, detail }) => [name, gistOf(detail)].filter(Boolean).join(": ")),
    faults.length > MAX_SHOWN_FAULTS ? `and ${faults.length - MAX_SHOWN_FAULTS} more` : "",
    ...unexplained,
    fixed.length > 0
      ? `Fixed${fixed.length > 1 ? ` ${fixed.length}` : ""}: ${listed(namesOf(fixed), MAX_SHOWN_FAULTS)}`
      : "",
  ];
  return (
    lines
      .filter(Boolean)
      .map((line) => abbreviate(line, MAX_LINE_CHARS))
      .join("\n") || "No output"
  );
}

export const namesOf = (faults: readonly Fault[]) => faults.map(({ name }) => name);

/** Such as "nothing broke; 4 fixed; 1 failed before too: rounds". Empty when no fault has a name. */
export function describeProgress(run: ReportedRun, before: ReportedRun | undefined): string {
  const faults = faultsOf(run);
  if (faults.length === 0) return "";
  const some = (found: Fault[], what: string) => `${found.length} ${what}: ${listed(namesOf(found), MAX_SHOWN_FAULTS)}`;
  if (!before) return some(faults, "failed");
  const { fixed, broke, stillFailing } = compareRuns(before, run);
  return [
    broke.length > 0 ? some(broke, isBlind(before, run) ? "newly failed" : "broke") : "nothing broke",
    fixed.length > 0 ? `${fixed.length} fixed` : "",
    stillFailing.length > 0 ? some(stillFailing, "failed before too") : "",
  ]
    .filter(Boolean)
    .join("; ");
}

/** Failures as the worker needs them to find the cause, in about `maxChars`. */
export function describeFaults(faults: readonly Fault[], maxChars: number): string {
  const each = Math.max(MIN_DETAIL_CHARS, Math.floor(maxChars / faults.length));
  const shown: string[] = [];
  let room = maxChars;
  for (const { name, detail, diagnostic } of faults) {
    if (room <= 0) break;
    const lines = detail.split("\n").filter((line) => line.trim() && !FOREIGN_FRAME.test(line));
    const indent = Math.min(...lines.map((line) => line.search(/\S/)));
    const text = !diagnostic
      ? [`FAILED ${name}`, ...lines.map((line) => line.slice(indent))].join("\n")
      : `${name}: ${detail}`;
    shown.push(keepHead(text, each));
    room -= Math.min(text.length, each);
  }
  const rest = faults.slice(shown.length);
  return [...shown, ...(rest.length > 0 ? [`Also failing: ${listed(namesOf(rest), 10)}`] : [])].join("\n");
}
