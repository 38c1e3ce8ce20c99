import { stripVTControlCharacters } from "node:util";
import { readDiagnostics } from "./diagnostics.js";
import { addCounts, type Diagnostic, type Reading, type TestReport } from "./report.js";
import { readCtest } from "./runners/ctest.js";
import { readGo } from "./runners/go.js";
import { readAva, readJest, readMocha, readNodeSpec, readVitest } from "./runners/javascript.js";
import { readJson } from "./runners/json.js";
import { readJunit } from "./runners/junit.js";
import { readGradle, readMaven } from "./runners/jvm.js";
import { readPhpunit } from "./runners/phpunit.js";
import { readPytest, readUnittest } from "./runners/python.js";
import { readMinitest, readRspec, readTestUnit } from "./runners/ruby.js";
import { readCargo, readNextest } from "./runners/rust.js";
import { readTap } from "./runners/tap.js";
import { splitStreams } from "./streams.js";

const RUNNERS: Record<string, (text: string) => Reading | undefined> = {
  tap: readTap,
  "node:test": readNodeSpec,
  vitest: readVitest,
  jest: readJest,
  mocha: readMocha,
  ava: readAva,
  pytest: readPytest,
  unittest: readUnittest,
  go: readGo,
  nextest: readNextest,
  cargo: readCargo,
  maven: readMaven,
  gradle: readGradle,
  ctest: readCtest,
  rspec: readRspec,
  minitest: readMinitest,
  "test-unit": readTestUnit,
  phpunit: readPhpunit,
};

/** These may print their usual text beside the JSON, and the tests must not count twice. */
const WRITERS_OF_JSON = ["jest", "vitest", "mocha"];

/** Bounds the time that a pattern can spend on one line. */
const OVERLONG_LINE = /^(.{600}).+/gm;
const MAX_STARTED = 20;
const TAIL_LINES = 5;
const NOISE = /^(?:at |npm (?:error|ERR!|notice)|ELIFECYCLE|Node\.js v|> |[-=_^~⎯{}\s]*$)/;

export interface RunOutput {
  /** Both streams, whole. */
  output: string;
  /** The text of each file that the run wrote and `isReportFile` accepts. */
  reportFiles?: readonly string[] | undefined;
  /** The folder that paths are shown relative to. */
  root?: string | undefined;
}

interface NamedReading extends Reading {
  runner: string;
}

function readStream(task: string, output: string): { readings: NamedReading[]; diagnostics: Diagnostic[] } {
  const json = readJson(output);
  const text = json.text.replace(OVERLONG_LINE, "$1");
  const found = Object.entries(RUNNERS).flatMap(([runner, read]) => {
    const reading = json.reading && WRITERS_OF_JSON.includes(runner) ? undefined : read(text);
    return reading ? [{ runner, ...reading }] : [];
  });
  if (json.reading) found.push({ runner: "json", ...json.reading });
  // ctest and nextest replay the output of the runners that they start.
  const outer = found.filter(({ runner }) => runner === "ctest" || runner === "nextest");
  const readings = (outer.length > 0 ? outer : found).map((reading) => ({
    ...reading,
    failures: reading.failures.map((failure) => ({ ...failure, name: `${task} ${failure.name}`.trim() })),
  }));
  return { readings, diagnostics: [...json.diagnostics, ...readDiagnostics(text)] };
}

function tailOf(text: string): string[] {
  const lines = text.split("\n").map((line) => line.slice(0, 600).trim());
  const telling = lines.filter((line) => !NOISE.test(line));
  const last = (telling.length > 0 ? telling : lines.filter(Boolean)).slice(-TAIL_LINES);
  const error = telling.find((line) => /^\w*(?:Error|Exception)\b/.test(line));
  return error && !last.includes(error) ? [error, ...last.slice(-2)] : last;
}

/** Reads a check's output, whichever runners and linters wrote it and whatever started them. */
export function readReport({ output, reportFiles = [], root }: RunOutput): TestReport {
  const plain = stripVTControlCharacters(output).replace(/\r\n?/g, "\n");
  const text = root ? plain.replaceAll(`${root}/`, "") : plain;
  const streams = [...splitStreams(text)].map(([task, stream]) => readStream(task, stream));
  const printed = streams.flatMap(({ readings }) => readings);
  // A report file says more than Maven's or Gradle's console, and the same as any other runner's.
  const others = printed.filter(({ runner }) => runner !== "maven" && runner !== "gradle");
  const junit = others.length > 0 && others.every(({ counts }) => counts) ? undefined : readJunit(reportFiles);
  const readings = junit ? [{ runner: "junit", ...junit }] : printed;
  const counts = readings.flatMap((reading) => reading.counts ?? []);
  return {
    runners: [...new Set(readings.map(({ runner }) => runner))],
    counts: counts.length > 0 && counts.length === readings.length ? addCounts(counts) : undefined,
    failures: readings.flatMap(({ failures }) => failures),
    diagnostics: streams.flatMap(({ diagnostics }) => diagnostics),
    started: text.match(/(?<=^[>$] )\w.{0,200}/gm)?.slice(0, MAX_STARTED) ?? [],
    tail: tailOf(text),
  };
}
