import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, replaceFile } from "@understudy/base";
import * as z from "zod";
import { Fault } from "../fault.js";
import { FORMAT, type Line, lineSchema } from "./lines.js";

/**
 * The file `length` says how many bytes of the log count, and whether the last line is an intent. Writing it commits
 * a line: a longer log was torn by a kill or a full disk, and a shorter one has lost something. Format 1 had none.
 */
interface Extent {
  bytes: number;
  unfinished: boolean;
}

const logIn = (folder: string) => join(folder, "changes.jsonl");
const extentIn = (folder: string) => join(folder, "length");
const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Of one width, so that it is rewritten in place, in one call that needs no free space. */
const formatExtent = ({ bytes, unfinished }: Extent) =>
  `${String(bytes).padStart(15, "0")} ${unfinished ? "open" : "done"}\n`;

export const damaged = (folder: string, how: string): Fault =>
  new Fault(
    "damaged_record",
    `The journal in ${folder} is damaged: ${how}. The saved files are in its "blobs" folder.`,
  );

export const hasLog = (folder: string): boolean => existsSync(logIn(folder));

export function readExtent(folder: string): Extent | undefined {
  if (!existsSync(extentIn(folder))) return undefined;
  const [, bytes, state] = /^(\d{15}) (open|done)\n$/.exec(readFileSync(extentIn(folder), "utf8")) ?? [];
  if (bytes === undefined) throw damaged(folder, 'its "length" file is unreadable');
  if (sizeOf(logIn(folder)) < Number(bytes)) throw damaged(folder, "its log is cut short or missing");
  return { bytes: Number(bytes), unfinished: state === "open" };
}

/** Comes before anything else is saved in the folder. */
export function startLog(folder: string): Extent {
  const known = readExtent(folder);
  if (known) return known;
  const extent = { bytes: sizeOf(logIn(folder)), unfinished: false };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceFile(extentIn(folder), formatExtent(extent));
  return extent;
}

export function appendLine(folder: string, line: Line): void {
  const { bytes } = startLog(folder);
  const text = Buffer.from(`\n${JSON.stringify({ format: FORMAT, ...line })}`);
  if (sizeOf(logIn(folder)) > bytes) truncateSync(logIn(folder), bytes);
  appendFileSync(logIn(folder), text, { mode: 0o600 });
  writeFileSync(extentIn(folder), formatExtent({ bytes: bytes + text.length, unfinished: "begin" in line }), {
    flag: "r+",
  });
}

/** `torn` is the last line of a format 1 log, if it is not whole. */
export function readLines(folder: string): { lines: Line[]; isFormat1: boolean; torn: string | undefined } {
  const extent = readExtent(folder);
  const texts = hasLog(folder) ? readFileSync(logIn(folder)).subarray(0, extent?.bytes).toString().split("\n") : [];
  const lines: Line[] = [];
  let torn: string | undefined;
  let newest = 1;
  for (const [index, text] of texts.entries()) {
    if (index === 0 && text === "") continue;
    const value = parseJson(text);
    // Format 1 left a torn line where it was, and went on after it.
    torn = value === undefined && newest === 1 && '{"format":1,'.startsWith(text.slice(0, 12)) ? text : undefined;
    if (torn !== undefined) continue;
    newest = Math.max(newest, formatSchema.safeParse(value).data?.format ?? 1);
    if (newest > FORMAT) {
      throw new Fault("newer_format", "These changes were recorded by a newer version. Upgrade to read them.");
    }
    if (newest > 1 && !extent) throw damaged(folder, 'its "length" file is missing');
    const line = lineSchema.safeParse(value).data;
    if (!line) throw damaged(folder, `line ${index + 1} of its log is unreadable`);
    lines.push(line);
  }
  return { lines, isFormat1: !extent, torn };
}

const formatSchema = z.object({ format: z.number() });
