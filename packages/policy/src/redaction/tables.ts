import { kindOfName, type NameKind } from "./secret-names.js";
import { isSecretValue } from "./secret-values.js";
import { matchAt, type Span } from "./span.js";
import type { Syntax } from "./syntax.js";

const MAX_HEADING_CHARS = 2000;
/** A rule under the heading, or a cell with line breaks, does not end a table. */
const MAX_ODD_ROWS = 3;

const COLUMN_HINT = /pass|pw|secret|token|key|kennwort|senha|пароль|密码/gi;
const LABEL = /^[\p{L}\p{N}_ ./()#*-]{0,40}$/u;
const LINE = /([^\n]*)\n?/y;

const cellsBetween = (delimiter: string) =>
  new RegExp(`(?<=^|[${delimiter}])(?: *"[^"]*(?:""[^"]*)*" *|[^${delimiter}]*)(?=[${delimiter}]|$)`, "g");
const CELLS = new Map(["\t", "|", ";", ","].map((delimiter) => [delimiter, cellsBetween(delimiter)]));

const INSERT = /\binsert (?:ignore )?into [^\s(]{1,100} ?\(([^()]{1,2000})\)\s{0,80}values/gi;
/** One value of a row, with the sign before it. The first group is there for a row's first value. */
const SQL_VALUE =
  /(?:((?:\s{0,80}\)\s{0,80},)?[\s+-]{0,80}\()|\s{0,80},)\s{0,80}(?:[NE]?'((?:[^'\\]|''|\\.){0,4096})'|[\w.+-]{1,100}(?:\([^()]{0,300}\))?)/y;

interface Cell extends Span {
  value: string;
}

type Column = { name: string; kind: NameKind } | undefined;

function columnNamed(name: string): Column {
  const kind = /^(?:пароль|密码)$/i.test(name) ? "password" : kindOfName(name);
  return kind && { name, kind };
}

/** Without their padding and quotes. */
function cellsOf(line: string, start: number, pattern: RegExp): Cell[] {
  return [...line.trimEnd().matchAll(pattern)].map(({ 0: cell, index }) => {
    const value = cell.trim().replace(/^(["'`])(.*)\1$/, "$2");
    const at = start + index + cell.indexOf(value);
    return { value, start: at, end: at + value.length };
  });
}

/** The columns that a line names, if it reads as a table's heading. */
function headingOf(line: string, syntax: Syntax): { pattern: RegExp; columns: Column[] } | undefined {
  const [delimiter, pattern] = [...CELLS].find(([each]) => line.includes(each)) ?? [];
  if (!pattern) return undefined;
  // A list of names in a program or a sentence has spaces after its commas.
  if (syntax !== "table" && delimiter !== "|" && /^[ \t]|[,;](?:\s|$)/.test(line)) return undefined;
  const names = cellsOf(line.replace(/^[+-]?\ufeff?/, ""), 0, pattern).map(({ value }) => value);
  if (syntax !== "table" && !names.every((name) => LABEL.test(name))) return undefined;
  const columns = names.map(columnNamed);
  // A manual's table describes passwords more often than it lists them.
  const doubted = columns.map(
    (column): Column => (column?.kind === "password" ? { ...column, kind: "token" } : column),
  );
  return columns.some(Boolean) ? { pattern, columns: delimiter === "|" ? doubted : columns } : undefined;
}

const isSecretIn = (column: Column, value: string) =>
  column !== undefined && isSecretValue(value, column.name, column.kind);

function findInDelimited(text: string, syntax: Syntax): Span[] {
  const spans: Span[] = [];
  let scanned = 0;
  for (const { index } of text.matchAll(COLUMN_HINT)) {
    if (index < scanned) continue;
    const start = text.lastIndexOf("\n", index) + 1;
    if (syntax === "table" && start > 0) break;
    const [whole = "", line = ""] = matchAt(LINE, text, start) ?? [];
    scanned = start + whole.length;
    const heading = line.length <= MAX_HEADING_CHARS && headingOf(line, syntax);
    if (!heading) continue;
    for (let at = scanned, oddRows = 0; at < text.length && (syntax === "table" || oddRows < MAX_ODD_ROWS); ) {
      const [wholeRow = "", row = ""] = matchAt(LINE, text, at) ?? [];
      const cells = cellsOf(row, at, heading.pattern);
      at += wholeRow.length;
      // A file may leave out a row's empty last cells.
      if (syntax !== "table" && cells.length !== heading.columns.length) oddRows++;
      else {
        spans.push(...cells.filter(({ value }, place) => isSecretIn(heading.columns[place], value)));
        [scanned, oddRows] = [at, 0];
      }
    }
  }
  return spans;
}

function findInInserts(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: head, 1: names = "", index } of text.matchAll(INSERT)) {
    const columns = names.split(",").map(columnNamed);
    if (!columns.some(Boolean)) continue;
    let [end, place] = [index + head.length, 0];
    for (let match = matchAt(SQL_VALUE, text, end); match; match = matchAt(SQL_VALUE, text, end)) {
      const [whole, startsRow, value = ""] = match;
      [end, place] = [end + whole.length, startsRow ? 0 : place + 1];
      if (!value.includes("\n") && isSecretIn(columns[place], value))
        spans.push({ start: end - 1 - value.length, end: end - 1 });
    }
  }
  return spans;
}

/** The values in a column with a secret-sounding name: in CSV, in a drawn or Markdown table, and in SQL's `INSERT`. */
export function findInTables(text: string, syntax: Syntax): Span[] {
  if (syntax === "translations") return [];
  return findInInserts(text).concat(syntax === "source" ? [] : findInDelimited(text, syntax));
}
