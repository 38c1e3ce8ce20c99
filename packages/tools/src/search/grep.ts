import type { Stats } from "node:fs";
import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { type Context, type Excerpt, excerptsOf } from "./excerpts.js";
import { findLines, type Query } from "./find-lines.js";
import type { Pass } from "./passes.js";
import { countVisibleMatches, keepVisibleMatches } from "./visible-matches.js";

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

/** Where lines are not shown, this many of a file's are checked for lying inside a secret. Past that, the whole file is. */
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
  /** How much of `limit` a file with this many matching lines uses. */
  const weigh = (lines: number) => (mode === "content" ? lines : Math.min(1, lines));
  // Both count as `limit` does. A match is certain when its line has no mask.
  let [taken, certain] = [0, 0];
  for (const file of found) {
    if (certain > limit || taken >= spare) break;
    const { path, encoding, total } = file;
    const most = mode === "content" ? spare - taken : hitsPerFile;
    const unmasked = { content: limit + 1 - certain, files_with_matches: 1, count: most }[mode];
    const read = await excerptsOf(files, file, { most, unmasked }, request);
    if (read.ok) {
      candidates.push({ path, encoding, stats: read.stats, excerpts: read.excerpts, count: total });
      taken += weigh(read.excerpts.length);
      certain += weigh(read.excerpts.filter(({ column }) => column !== undefined).length);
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
    const needsTheRest = mode === "count" ? room > 0 : mode === "files_with_matches" && excerpts.length === 0;
    const whole = needsTheRest && file.count >= hitsPerFile ? await countVisibleMatches(files, query, file) : undefined;
    if (whole && !whole.ok) return whole;
    const count = whole?.count ?? file.count - (file.excerpts.length - excerpts.length);
    const shown = weigh(whole?.count ?? excerpts.length);
    if (room > 0 && shown > 0) matched.push({ ...file, excerpts: excerpts.slice(0, room), count });
    room -= shown;
  }
  return { ok: true, matched, more: room < 0 || taken >= spare || found.length === spare, binary, unreadable };
}

/** Even its name would say that the pattern matched in it. */
function isSecretByAnotherName(files: Files, path: string): boolean {
  const stats = files.tree.stat(path);
  return stats !== undefined && files.secretFiles.includes(stats);
}
