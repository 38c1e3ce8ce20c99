import { existsSync } from "node:fs";
import { join } from "node:path";
import { Fault } from "../fault.js";
import { DiskView, modeOf } from "../tree/disk-view.js";
import { sameVersion } from "../tree/version.js";
import { Blobs } from "./blobs.js";
import type { End, FolderStep, Intent, Line, Step } from "./lines.js";
import { damaged, hasLog, readLines } from "./log-file.js";

/** What a journal's lines add up to. */
export interface Log {
  /** By path, in order. A write to a file that had been undone starts its list afresh. */
  steps: Map<string, Step[]>;
  /** Each folder before the first write to it, and after the last. */
  folders: Map<string, FolderStep>;
  /** The files and folders that an undo restored and no redo has changed back. */
  undone: Set<string>;
  undoneFolders: Map<string, FolderStep>;
  /** The ids of format 1's lines of steps. */
  format1Ids: Set<number>;
  /** An intent without an end. It is counted above, as far as the tree shows that it got. */
  unfinished?: Intent;
}

/** Format 1 kept no folder's mode. */
const USUAL_FOLDER_MODE = 0o755;

/** Where format 1 kept what it needed while a job ran. */
export const scratchIn = (folder: string): string => join(folder, "scratch");

/** For an action, which must not take a lost journal for one without changes. */
export function requireLog(folder: string): Log {
  const log = readLog(folder);
  if (hasLog(folder)) return log;
  throw new Fault("no_journal", `No changes are recorded in ${folder}: none were made, or the record was removed.`);
}

export function readLog(folder: string): Log {
  const { lines, isFormat1, torn } = readLines(folder);
  const log: Log = {
    steps: new Map(),
    folders: new Map(),
    undone: new Set(),
    undoneFolders: new Map(),
    format1Ids: new Set(),
  };
  for (const [index, line] of lines.entries()) {
    if ("missed" in line) continue;
    if (!("begin" in line)) {
      addFormat1(log, line);
      continue;
    }
    const next = lines[index + 1];
    if (next && !("missed" in next)) throw damaged(folder, "a write in its log has no end");
    const end = next ?? observeEnd(line);
    if (!next) log.unfinished = line;
    add(log, line.begin, ...carriedOut(line, end));
  }
  if (isFormat1 && !existsSync(scratchIn(folder))) checkFormat1(folder, lines, torn);
  return log;
}

function add(log: Log, action: Intent["begin"], steps: readonly Step[], folders: readonly FolderStep[]): void {
  for (const step of steps) {
    const wasUndone = log.undone.delete(step.path);
    if (action === "undo") log.undone.add(step.path);
    if (action !== "write") continue;
    const earlier = wasUndone ? undefined : log.steps.get(step.path);
    if (earlier) earlier.push(step);
    else log.steps.set(step.path, [step]);
  }
  for (const step of folders) {
    const wasUndone = log.undoneFolders.delete(step.path);
    if (action === "undo") log.undoneFolders.set(step.path, step);
    if (action !== "write") continue;
    const earlier = wasUndone ? undefined : log.folders.get(step.path);
    log.folders.set(step.path, { ...(earlier ?? step), after: step.after });
  }
}

function carriedOut({ steps, folders }: Intent, end: End): [Step[], FolderStep[]] {
  const [missed, missedFolders, modes] = [new Set(end.missed), new Set(end.missedFolders), new Map(end.modes)];
  const withRealMode = (step: Step): Step => {
    const mode = modes.get(step.path);
    return step.after?.type === "file" && mode !== undefined ? { ...step, after: { ...step.after, mode } } : step;
  };
  return [
    steps.filter(({ path }) => !missed.has(path)).map(withRealMode),
    folders.filter(({ path }) => !missedFolders.has(path)),
  ];
}

/**
 * Each file is replaced atomically, so one that is still `before` was not reached. Any other counts as written:
 * if the user has edited it since, undo finds a conflict and leaves it. A draft is gone, and its intent is whole.
 */
export function observeEnd({ root, steps, folders }: Intent): End {
  if (root === null || !existsSync(root)) return { missed: [], missedFolders: [], modes: [] };
  const disk = new DiskView(root);
  const isAsBefore = ({ path, before, after }: FolderStep) => {
    const stats = disk.stat(path);
    if (!stats?.isDirectory()) return before === null;
    return before !== null && (after === null || modeOf(stats) === before);
  };
  return {
    missed: steps.filter(({ path, before }) => sameVersion(disk.read(path).version, before)).map(({ path }) => path),
    missedFolders: folders.filter(isAsBefore).map(({ path }) => path),
    modes: [],
  };
}

function addFormat1(log: Log, line: Exclude<Line, Intent | End>): void {
  if ("redone" in line) {
    for (const path of line.redone) log.undone.delete(path);
    return;
  }
  const created = line.createdFolders.map((path) => ({ path, before: null, after: USUAL_FOLDER_MODE }));
  if ("undone" in line) {
    for (const path of line.undone) log.undone.add(path);
    add(log, "undo", [], created);
  } else {
    log.format1Ids.add(line.id);
    add(log, "write", line.steps, created);
  }
}

/** Format 1 stored no length. But a finished job left no torn write at the end, and no blob that its log does not name. */
function checkFormat1(folder: string, lines: readonly Line[], torn: string | undefined): void {
  if (torn !== undefined && !/^\{"format":1,"(undone|redone)/.test(torn)) throw damaged(folder, "its log is cut short");
  // A redo saved merged contents too.
  if (lines.some((line) => "undone" in line)) return;
  const versions = lines.flatMap((line) =>
    "steps" in line ? line.steps.flatMap((step) => [step.before, step.after]) : [],
  );
  if (new Blobs(folder).otherThan(versions).length > 0) throw damaged(folder, "its log is cut short or missing");
}
