import type { Stats } from "node:fs";
import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { type Context, type Excerpt, excerptsOf } from "./excerpts.js";
import { findLines, type Query } from "./find-lines.js";
import type { Pass } from "./passes.js";
import { keepVisibleMatches } from "./visible-matches.js";

export const OUTPUT_MODES = ["content", "files_with_matches", "count"] as const;

export interface Request extends Context {
  mode: (typeof OUTPUT_MODES)[number];
  /** Of matching lines for `content`, and otherwise of files. */
  limit: number;
}

export interface FoundFile {
  path: string;
  encoding: string | undefined;
  stats: Stats;
  excerpts: Excerpt[];
  /** Its matching lines. All of them only when they were asked to be counted. */
  count: number;
}

export interface Found {
  /** Sorted by path. */
  matched: FoundFile[];
  more: boolean;
  /** Files in which the pattern matches, or might, and which are not shown. */
  binary: string[];
  unreadable: string[];
}

/** Where lines are not shown, this many of a file's are still looked at, to leave out matches inside a secret. */
const CHECKED_HITS = { files_with_matches: 5, count: 50 };

export async function grep(
  files: Files,
  query: Query,
  passes: readonly Pass[],
  request: Request,
): Promise<Outcome<Found>> {
  const { mode, limit } = request;
  // Spare candidates take the place of those that turn out to be hidden, so that a gap gives nothing away.
  const spare = 2 * limit + 10;
  const hitsPerFile = mode === "content" ? spare : CHECKED_HITS[mode];
  const searched = await findLines(files, query, passes, { files: spare, hitsPerFile, count: mode === "count" });
  if (!searched.ok) return searched;
  const { found, unreadable } = searched;
  const binary: string[] = [];
  const candidates: FoundFile[] = [];
  const weigh = (excerpts: Excerpt[]) => (mode === "content" ? excerpts.length : Math.min(1, excerpts.length));
  let [taken, certain] = [0, 0];
  for (const file of found) {
    if (certain > limit || taken >= spare) break;
    const { path, encoding, total } = file;
    const count = mode === "content" ? spare - taken : hitsPerFile;
    const clear = { content: limit + 1 - certain, files_with_matches: 1, count }[mode];
    const read = await excerptsOf(files, file, { count, clear }, request);
    if (read.ok) {
      candidates.push({ path, encoding, stats: read.stats, excerpts: read.excerpts, count: total });
      taken += weigh(read.excerpts);
      certain += weigh(read.excerpts.filter(({ column }) => column !== undefined));
    } else if (!isSecretByAnotherName(files, path)) {
      (read.code === "binary_file" ? binary : unreadable).push(path);
    }
  }
  const visible = await keepVisibleMatches(
    files,
    query,
    candidates.flatMap(({ excerpts }) => excerpts),
  );
  if (!visible.ok) return visible;

  const matched: FoundFile[] = [];
  let room = limit;
  for (const file of candidates) {
    const excerpts = file.excerpts.flatMap((excerpt) => visible.placed.get(excerpt) ?? []);
    const count = file.count - (file.excerpts.length - excerpts.length);
    if (room > 0 && excerpts.length > 0) matched.push({ ...file, excerpts: excerpts.slice(0, room), count });
    room -= weigh(excerpts);
  }
  return { ok: true, matched, more: room < 0 || taken >= spare || found.length === spare, binary, unreadable };
}

/** Even its name would say that the pattern matched in it. */
function isSecretByAnotherName(files: Files, path: string): boolean {
  const stats = files.tree.stat(path);
  return stats !== undefined && files.secretFiles.includes(stats);
}
