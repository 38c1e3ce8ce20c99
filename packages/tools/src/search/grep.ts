import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { type Excerpt, excerptsOf } from "./excerpts.js";
import type { FileFilter } from "./file-filter.js";
import { findLines, type Query } from "./find-lines.js";
import { keepVisibleMatches } from "./visible-matches.js";

export interface Found {
  /** Sorted by path and line. */
  excerpts: Excerpt[];
  more: boolean;
  unreadable: string[];
}

export async function grep(files: Files, query: Query, folder: string, filter: FileFilter): Promise<Outcome<Found>> {
  const limit = files.limits.max_grep_matches;
  // Spare candidates take the place of those that turn out to be hidden, so that a gap gives nothing away.
  const count = 2 * limit + 1;
  const searched = await findLines(files, query, { folder, filter, count });
  if (!searched.ok) return searched;
  const { found, unreadable } = searched;
  const candidates: Excerpt[] = [];
  let certain = 0;
  for (const file of found) {
    if (certain > limit || candidates.length === count) break;
    const excerpts = await excerptsOf(files, file, count - candidates.length);
    if (excerpts === "too large") {
      unreadable.push(file.path);
      continue;
    }
    candidates.push(...excerpts);
    certain += excerpts.filter(({ column }) => column !== undefined).length;
  }
  const visible = await keepVisibleMatches(files, query, candidates);
  if (!visible.ok) return visible;
  const more = visible.excerpts.length > limit || candidates.length === count || found.length === count;
  return { ok: true, excerpts: visible.excerpts.slice(0, limit), more, unreadable };
}
