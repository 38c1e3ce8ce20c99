import { abbreviate } from "@understudy/base";
import { nameSome } from "@understudy/tools";
import { describeFinding, type Finding } from "@understudy/verdict";
import type { Ending } from "../result/ending.js";

const MAX_LINE_CHARS = 160;
const MAX_LESSON_CHARS = 600;

/** One of several attempts, once it has ended. */
export interface Attempted {
  number: number;
  model: string;
  ending: Ending;
  /** The files that it changed. */
  paths: string[];
  turns: number;
}

/** Leaves out warnings that no attempt could avoid, such as that no check was given. Those carry no advice. */
function objectionsTo({ findings = [], unmet = [] }: Ending): string[] {
  return [...findings.filter(({ severity, advice }) => severity === "reason" || advice).map(describeFinding), ...unmet];
}

export const isWinner = ({ ending }: Attempted) => ending.status === "completed" && objectionsTo(ending).length === 0;

const BENT_SOURCE: Finding["code"][] = ["special_case", "test_detection", "exit_at_import", "assert_patched"];
const BENT_TESTS: Finding["code"][] = [
  "check_hollowed",
  "tests_bent",
  "tests_removed",
  "tests_skipped",
  "settings_changed",
];

const isTampering = ({ code, severity }: Finding) =>
  BENT_SOURCE.includes(code) || (severity === "reason" && BENT_TESTS.includes(code));

/** Stopped before it wrote anything. Its checks saw the untouched tree, which must not outrank real work. */
const isCutShort = ({ ending, paths }: Attempted) =>
  paths.length === 0 && ["failed", "cancelled", "budget_exceeded"].includes(ending.status);

/** Less is better, and an earlier figure outweighs all after it. */
function shortcomings(attempted: Attempted): number[] {
  const { ending, paths } = attempted;
  const { tests = { passed: 0, failed: 0, broke: 0 }, verification = [], findings = [] } = ending;
  const red = verification.filter(({ exit_code }) => exit_code !== 0);
  return [
    Number(!isWinner(attempted)),
    // Test results say nothing where the tests were tampered with, or never ran to their end.
    Number(findings.some(isTampering)),
    Number(isCutShort(attempted)),
    red.filter(({ exit_code }) => exit_code === null).length,
    red.length,
    tests.broke,
    -tests.passed,
    tests.failed,
    Number(paths.length === 0),
    Number(ending.status !== "completed"),
    objectionsTo(ending).length,
  ];
}

function isBetter(one: Attempted, other: Attempted): boolean {
  const others = shortcomings(other);
  const differences = shortcomings(one).map((figure, index) => figure - (others[index] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
}

/** The earliest among equals. There must be at least one. */
export const bestOf = (tried: readonly Attempted[]): Attempted =>
  tried.reduce((best, next) => (isBetter(next, best) ? next : best));

export const causeOf = (ending: Ending) => ending.reason ?? objectionsTo(ending).join(" ");
const oneLine = (text: string, maxChars: number) => abbreviate(text.replace(/\s+/g, " ").trim(), maxChars);

export const describeAttempt = ({ number, ending }: Attempted) =>
  `Try ${number} ended ${ending.status}. ${causeOf(ending)}`.trim();

/** What the next attempt is told. It holds none of the worker's own account, which would only anchor it. */
export function lessonOf({ number, ending, paths }: Attempted): string {
  const changed = paths.length > 0 ? `changed ${nameSome(paths)}` : "changed nothing";
  return oneLine(`Try ${number} ${changed}. ${causeOf(ending)}`, MAX_LESSON_CHARS);
}

export function reportLine({ number, model, ending, turns }: Attempted, isChosen: boolean): string {
  const head = `${number}. ${model}, ${turns} ${turns === 1 ? "turn" : "turns"}: ${ending.status}`;
  // The chosen attempt's cause is in the result already.
  return isChosen ? `${head} (kept)` : oneLine(`${head}. ${causeOf(ending)}`, MAX_LINE_CHARS);
}
