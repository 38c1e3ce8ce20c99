import type { Outcome } from "@understudy/base";
import { PLACEHOLDER } from "@understudy/policy";
import type { Files } from "../workspace/files.js";
import { type Excerpt, maskedTextOf } from "./excerpts.js";
import type { FileHits, Query } from "./find-lines.js";
import { ripgrep } from "./ripgrep.js";

interface RipgrepEvent {
  type: string;
  data: { line_number: number; submatches: { match: { text?: string }; start: number }[] };
}

/** Never valid in UTF-8, so `.` does not match it, and ripgrep gives no `text` for a match that holds it. */
const barrier = (length: number): Buffer => Buffer.alloc(length, 0xff);
const AROUND_PLACEHOLDERS = new RegExp(`(${PLACEHOLDER.source})`);
const LINE_END = Buffer.from("\n");

const withBarriers = (text: string): Buffer =>
  Buffer.concat(
    text.split(AROUND_PLACEHOLDERS).map((part, index) => (index % 2 ? barrier(part.length) : Buffer.from(part))),
  );

/**
 * Keeps a line that has a mask only if the pattern also matches clear of the mask.
 * Otherwise a model could spell out a hidden value by watching which patterns return its line.
 */
export async function keepVisibleMatches(
  files: Files,
  query: Query,
  excerpts: Excerpt[],
): Promise<Outcome<{ placed: Map<Excerpt, Excerpt> }>> {
  const doubtful = excerpts.filter(({ column }) => column === undefined);
  const placed = new Map(excerpts.flatMap((excerpt) => (excerpt.column === undefined ? [] : [[excerpt, excerpt]])));
  if (doubtful.length === 0) return { ok: true, placed };
  const lines = doubtful.map(({ text }) => withBarriers(text));
  let output = "";
  const searched = await ripgrep(files, {
    args: ["--json", "--text", "--encoding=none", `--regexp=${query.regex}`, "-"],
    input: Buffer.concat(lines.flatMap((line) => [line, LINE_END])),
    signal: query.signal,
    onOutput: (text) => {
      output += text;
    },
  });
  if (!searched.ok) return searched;
  for (const json of output.split("\n").filter(Boolean)) {
    const { type, data }: RipgrepEvent = JSON.parse(json);
    const clear = type === "match" && data.submatches.find(({ match }) => match.text !== undefined);
    const index = data.line_number - 1;
    const excerpt = doubtful[index];
    if (clear && excerpt)
      placed.set(excerpt, { ...excerpt, column: lines[index]?.toString("utf8", 0, clear.start).length });
  }
  return { ok: true, placed };
}

/** How many of a file's lines match clear of any mask. Undefined where it has no mask, so that all its hits count. */
export async function countVisibleMatches(
  files: Files,
  query: Query,
  file: Pick<FileHits, "path" | "encoding">,
): Promise<Outcome<{ count?: number }>> {
  const read = await maskedTextOf(files, file);
  if (!read.ok || read.masked === undefined) return { ok: true };
  let output = "";
  const searched = await ripgrep(files, {
    args: ["--count", "--text", "--encoding=none", `--regexp=${query.regex}`, "-"],
    input: withBarriers(read.masked),
    signal: query.signal,
    onOutput: (text) => {
      output += text;
    },
  });
  return searched.ok ? { ok: true, count: Number(output) } : searched;
}
