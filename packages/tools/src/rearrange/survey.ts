import type { Stats } from "node:fs";
import { type Failure, failure, type Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { locate, locateEntry, type Place } from "../workspace/locate.js";
import { notFound } from "../workspace/missing.js";
import { judgeKind, pathChanged } from "../workspace/open-file.js";

const MAX_ENTRIES = 20_000;

/** What stands at a path. Its contents are named by what follows that path: `/a/b.txt`, or nothing for itself. */
export interface Survey extends Place {
  stats: Stats;
  /** Files and links. */
  leaves: string[];
  /** Each before those inside it. */
  folders: string[];
}

/** Lists a file, a link or a whole folder, following no link, and applies the write rules to all of it. */
export function survey(files: Files, given: string): Outcome<Survey> {
  // A folder need not be in scope itself, as long as all its files are.
  const place = locateEntry(files, given, "judgeRead");
  if (!place.ok) return place;
  const stats = files.tree.stat(place.path);
  if (!stats) return judgeNames(files, place, { leaves: [""], folders: [] }) ?? notFound(place.path);
  const found: Survey = { path: place.path, absolute: place.absolute, stats, leaves: [], folders: [] };
  const pending = [""];
  for (const suffix of pending) {
    const entry = files.tree.stat(place.path + suffix);
    if (!entry) return pathChanged(place.path);
    if (entry.isDirectory()) {
      found.folders.push(suffix);
      for (const name of files.tree.list(place.path + suffix).sort()) pending.push(`${suffix}/${name}`);
      if (pending.length <= MAX_ENTRIES) continue;
      return failure("too_many_files", `Refused: ${place.path} holds over ${MAX_ENTRIES} entries. Take it in parts.`);
    }
    found.leaves.push(suffix);
    const refusal =
      judgeNames(files, place, { leaves: [suffix], folders: [] }) ?? judgeLeaf(files, place.path + suffix, entry);
    if (refusal) return refusal;
  }
  return judgeNames(files, place, found) ?? { ok: true, ...found };
}

function judgeLeaf(files: Files, path: string, entry: Stats): Failure | undefined {
  if (!entry.isSymbolicLink()) return judgeKind(files, path, entry, "judgeWrite");
  const target = locate(files, path, "judgeRead");
  return target.ok ? undefined : target;
}

/** The write rules, for these contents standing at this place under its given and its real name. */
export function judgeNames(
  { paths }: Files,
  place: { given: string; path: string },
  { leaves, folders }: Pick<Survey, "leaves" | "folders">,
): Failure | undefined {
  for (const base of new Set([place.given, place.path])) {
    for (const suffix of leaves.length > 0 ? leaves : [""]) {
      const verdict = paths.judgeWrite(base + suffix);
      if (!verdict.ok) return verdict;
    }
    for (const suffix of folders) {
      const verdict = paths.judgeRead(base + suffix);
      if (!verdict.ok) return verdict;
    }
  }
  return undefined;
}

export const countOf = ({ stats, leaves }: Survey): string =>
  stats.isDirectory() ? ` (${leaves.length} ${leaves.length === 1 ? "file" : "files"})` : "";
