import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { versionSchema } from "./version.js";

const FORMAT = 1;

const pathSchema = z.string().refine((path) => path.split("/").every((name) => !["", ".", ".."].includes(name)));

const stepSchema = z.object({
  path: pathSchema,
  before: versionSchema,
  after: versionSchema,
  /** `unknown` is a change during a command that was probably someone else's. It is undone only by name. */
  by: z.enum(["tool", "command", "unknown"]),
  ignored: z.boolean(),
});

/** One line of `changes.jsonl`: what a write or a command did, or the files that an undo or a redo restores. */
const lineSchema = z.union([
  z.object({ id: z.number(), steps: z.array(stepSchema), createdFolders: z.array(pathSchema) }),
  z.object({ undone: z.array(pathSchema), createdFolders: z.array(pathSchema) }),
  z.object({ redone: z.array(pathSchema) }),
]);

export type Step = z.output<typeof stepSchema>;
type Line = z.output<typeof lineSchema>;

export interface Log {
  ids: Set<number>;
  steps: Step[];
  createdFolders: Set<string>;
  undone: Set<string>;
  foldersOfUndo: Set<string>;
}

/** An expected fault, thrown from deep inside and turned into a `Failure` at the public functions. */
export class RecordFault extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const fileIn = (folder: string) => join(folder, "changes.jsonl");

export function appendToLog(folder: string, line: Line): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The leading newline ends a line that a kill or a full disk cut short.
  appendFileSync(fileIn(folder), `\n${JSON.stringify({ format: FORMAT, ...line })}`, { mode: 0o600 });
}

export function readLog(folder: string): Log {
  const log: Log = {
    ids: new Set(),
    steps: [],
    createdFolders: new Set(),
    undone: new Set(),
    foldersOfUndo: new Set(),
  };
  const text = existsSync(fileIn(folder)) ? readFileSync(fileIn(folder), "utf8") : "";
  for (const line of text.split("\n").flatMap((line) => parseLine(line, folder))) {
    if ("redone" in line) for (const path of line.redone) log.undone.delete(path);
    else if ("undone" in line) {
      for (const path of line.undone) log.undone.add(path);
      for (const path of line.createdFolders) log.foldersOfUndo.add(path);
    } else {
      log.ids.add(line.id);
      for (const step of line.steps) log.steps.push(step);
      for (const path of line.createdFolders) log.createdFolders.add(path);
    }
  }
  return log;
}

function parseLine(text: string, folder: string): Line[] {
  const value = parseWhole(text);
  if (value === undefined && '{"format":'.startsWith(text.slice(0, 10))) return [];
  const format = z.object({ format: z.number() }).safeParse(value).data?.format;
  if (format !== undefined && format > FORMAT) {
    throw new RecordFault("newer_format", "This job's changes were recorded by a newer version. Upgrade to read them.");
  }
  const line = lineSchema.safeParse(value).data;
  if (line) return [line];
  throw new RecordFault("damaged_record", `${fileIn(folder)} is damaged. The saved files are in "blobs" beside it.`);
}

/** Undefined for JSON that was cut short. */
export function parseWhole(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
