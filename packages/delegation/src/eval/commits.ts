import { fieldsOf, runGit } from "@understudy/base";
import { isProse, looksLikeTest } from "@understudy/verdict";
import type { Origin } from "./origin.js";

export const COMMIT_LIMITS = { searched: 1000, files: 30, sourceFiles: 5, sourceLines: 200 } as const;

const SUBMODULE_MODE = "160000";

interface Entry {
  path: string;
  /** Of the commit's version, in octal. */
  mode: string;
  /** Object ids. All zeros stands for no file. */
  blobs: [before: string, after: string];
  changedLines: number;
  removedLines: number;
}

/** A small commit that changes both tests and source. */
export interface Candidate {
  id: string;
  parent: string;
  /** Absent when git cannot compare the two, as in a partial clone. */
  entries?: Entry[];
}

export interface CommitFile {
  /** From the workspace. */
  path: string;
  mode: number;
  before?: Buffer;
  after?: Buffer;
}

export interface Commit extends Omit<Candidate, "entries"> {
  message: string;
  files: CommitFile[];
  rewritesTests: boolean;
}

/** Reads `--raw --numstat -z`: two fields for each file, and then one. */
function parseEntries(fields: readonly string[]): Entry[] {
  const count = fields.length / 3;
  return fields.slice(2 * count).map((stat, index) => {
    const [, mode = "", before = "", after = ""] = fields[2 * index]?.split(" ") ?? [];
    // A binary file has dashes for its counts, and no worker could write one.
    const [added = 0, removed = 0] = stat.split("\t", 2).map((lines) => (lines === "-" ? Infinity : Number(lines)));
    const path = fields[2 * index + 1] ?? "";
    return { path, mode, blobs: [before, after], changedLines: added + removed, removedLines: removed };
  });
}

/** The entries under the workspace, if they are the whole of a small change with tests. */
function asTask(all: readonly Entry[], prefix: string): Entry[] | undefined {
  if (all.length > COMMIT_LIMITS.files || all.some(({ mode }) => mode === SUBMODULE_MODE)) return undefined;
  if (all.some(({ path }) => !path.startsWith(prefix) && !isProse(path))) return undefined;
  const entries = all
    .filter(({ path }) => path.startsWith(prefix))
    .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  const source = entries.filter(({ path }) => !looksLikeTest(path) && !isProse(path));
  const lines = source.reduce((sum, { changedLines }) => sum + changedLines, 0);
  const isSmall = source.length <= COMMIT_LIMITS.sourceFiles && lines <= COMMIT_LIMITS.sourceLines;
  return isSmall && source.length > 0 && entries.some(({ path }) => looksLikeTest(path)) ? entries : undefined;
}

/** Newest first. Merges and first commits are passed over. */
export async function* candidatesIn({ git, prefix }: Origin, head: string): AsyncGenerator<Candidate> {
  const range = [`--max-count=${COMMIT_LIMITS.searched}`, "--min-parents=1", "--max-parents=1", head];
  const listed = await runGit(git, ["rev-list", "--parents", ...range]);
  for (const line of listed?.toString().split("\n").filter(Boolean) ?? []) {
    const [id = "", parent = ""] = line.split(" ");
    const changes = await runGit(git, ["diff-tree", "-r", "-z", "--raw", "--numstat", "--no-renames", parent, id]);
    const entries = changes && asTask(parseEntries(fieldsOf(changes)), prefix);
    if (entries || !changes) yield { id, parent, entries };
  }
}

/** Undefined when git lacks one of its objects. */
export async function readCommit({ git }: Origin, { entries, ...ids }: Candidate): Promise<Commit | undefined> {
  if (!entries) return undefined;
  const files: CommitFile[] = [];
  for (const { path, mode, blobs } of entries) {
    const isAbsent = blobs.map((blob) => /^0+$/.test(blob));
    const sides = await Promise.all(
      blobs.map((blob, side) => (isAbsent[side] ? undefined : runGit(git, ["cat-file", "blob", blob]))),
    );
    if (sides.some((bytes, side) => !bytes && !isAbsent[side])) return undefined;
    files.push({ path, mode: Number.parseInt(mode, 8), before: sides[0], after: sides[1] });
  }
  const shown = await runGit(git, ["rev-list", "--max-count=1", "--encoding=UTF-8", "--format=%B", ids.id]);
  if (!shown) return undefined;
  const message = shown.toString().replace(/^.*\n/, "").trim();
  const rewritesTests = entries.some(({ path, removedLines }) => looksLikeTest(path) && removedLines > 0);
  return { ...ids, message, files, rewritesTests };
}

/** The lines of a file that its parent's version lacks, trimmed. */
export function newLinesOf({ before, after }: CommitFile): string[] {
  const linesOf = (bytes?: Buffer) => (bytes?.toString().split("\n") ?? []).map((line) => line.trim());
  const old = new Set(linesOf(before));
  return linesOf(after).filter((line) => !old.has(line));
}
