import type { Diagnostic } from "./report.js";
import { sections } from "./scan.js";

const FORMATS = [
  // tsc, plain and pretty
  /^(?<path>\S.*?)(?:\(|:)(?<line>\d+)[,:]\d+(?:\):| -) error (?<rule>TS\d+): (?<message>.*)/gm,
  // ruff, full and concise; flake8
  /^(?<rule>[A-Z]+\d+|invalid-syntax):? (?:\[\*\] )?(?<message>.*)\n *--> (?<path>.*?):(?<line>\d+):\d+$/gm,
  /^(?<path>\S+\.(?:pyi?|ipynb)):(?<line>\d+):\d+: (?<rule>[A-Z]+\d+) (?:\[\*\] )?(?<message>.*)/gm,
  // mypy, javac, gcc and clang
  /^(?<path>\S+\.\w+):(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<message>.*?)(?: +\[(?<rule>[\w=-]+)\])?$/gm,
  // rustc and clippy
  /^error(?:\[(?<rule>[\w-]+)\])?: (?<message>.*)\n *--> (?<path>.*?):(?<line>\d+):\d+$/gm,
  // go build and go vet
  /^(?:vet: )?(?<path>\S+\.go):(?<line>\d+):\d+: (?<message>.*)/gm,
  // javac under Maven
  /^\[ERROR\] (?<path>\S+\.\w+):\[(?<line>\d+),\d+\] (?<message>.*)/gm,
];

const COMPILED = /\.(?:go|rs|java|kt|scala|cs|swift|[ch](?:pp|xx)?|cc)$/;
const ESLINT_ROW = /^ +(?<line>\d+):\d+ +error +(?<message>\S.*?)(?: {2,}(?<rule>\S+))?$/gm;

function diagnosticOf({ groups }: RegExpExecArray, path = groups?.path ?? ""): Diagnostic {
  const { line, rule = "", message = "" } = groups ?? {};
  // rustc numbers its errors, and clippy does not.
  const isLint = !COMPILED.test(path) || (path.endsWith(".rs") && rule === "");
  return { path, line: Number(line), rule, message, isLint };
}

/** The errors of compilers and linters. Warnings do not fail a check, and are left out. */
export function readDiagnostics(text: string): Diagnostic[] {
  const found = [
    ...FORMATS.flatMap((format) => [...text.matchAll(format)].map((match) => diagnosticOf(match))),
    ...sections(text, /^(\S.*)\n(?= +\d+:\d+ +(?:error|warning) )/gm, /\n\n/).flatMap(({ head, body }) =>
      [...body.matchAll(ESLINT_ROW)].map((row) => diagnosticOf(row, head[1])),
    ),
  ];
  // Build tools repeat an error in their summary, or for each target.
  return [...new Map(found.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}
