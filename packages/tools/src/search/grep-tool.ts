import { failure, type Outcome } from "@understudy/base";
import * as z from "zod";
import { SEARCH_PATH_ALIASES } from "../aliases.js";
import { readText } from "../read/inspect.js";
import { fitLines, shownPath } from "../text/numbered.js";
import { type FileTool, NOTICE_CHARS, pathSchema, type Reply } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { locate, type Place, statEntry } from "../workspace/locate.js";
import { showExcerpt } from "./excerpts.js";
import { type FileFilter, globFilter, scopeFilter } from "./file-filter.js";
import { type Found, grep } from "./grep.js";
import { NOT_SEARCHED, unreadableNotice } from "./walk.js";

const MAX_PATTERN_CHARS = 10_000;

const inputSchema = z.object({ pattern: z.string(), path: pathSchema.optional(), include: z.string().optional() });

export const grepTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Grep",
  description: "Search file contents with a ripgrep regex. `include` is a file glob.",
  inputSchema,
  readOnly: true,
  aliases: {
    names: ["grep_search", "grep_files", "ripgrep", "rg", "search_file_content"],
    fields: {
      path: SEARCH_PATH_ALIASES,
      include: ["glob", "include_pattern", "file_pattern", "file_glob", "includes"],
      pattern: ["query", "regex", "regexp", "search_pattern"],
    },
  },
  describe: ({ pattern, path }) => `${pattern}${path ? ` in ${path}` : ""}`,
  async run(files, { pattern, path, include }, signal) {
    if (pattern === "" || pattern.length > MAX_PATTERN_CHARS || pattern.includes("\0")) {
      return failure("bad_pattern", `The pattern must have 1 to ${MAX_PATTERN_CHARS} characters, and no NUL.`);
    }
    const place = locate(files, path || ".", "judgeRead");
    if (!place.ok) return place;
    const filter = await filterFor(files, place, include);
    if (!filter.ok) return filter;
    // `(?R)` lets `$` match before CRLF.
    const search = (regex: string) => grep(files, { regex: `(?R)${regex}`, signal }, place.path, filter);
    const found = await search(pattern);
    if (found.ok) return reply(files, found, []);
    if (found.code !== "bad_pattern") return found;
    // Most broken patterns are code such as `save(`, and asking again would cost a turn.
    const asText = await search(pattern.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&"));
    if (!asText.ok || asText.excerpts.length === 0) return found;
    return reply(files, asText, ["[Not a valid regex, so it was searched as plain text.]"]);
  },
};

async function filterFor(files: Files, place: Place, include: string | undefined): Promise<Outcome<FileFilter>> {
  if (statEntry(place.absolute)?.isDirectory()) return globFilter(files, include || "*", place.path);
  // Ripgrep opens whatever it is given by name, even a pipe.
  const readable = await readText(files, place.path, 0);
  return readable.ok ? { ok: true, ...scopeFilter() } : readable;
}

function reply(files: Files, { excerpts, more, unreadable }: Found, notes: string[]): Reply {
  const entries = excerpts.map((excerpt, index) => {
    const heading = excerpt.path === excerpts[index - 1]?.path ? "" : `${shownPath(excerpt.path)}\n`;
    return heading + showExcerpt(excerpt);
  });
  const lines = fitLines(entries, files.limits.max_tool_output_chars - NOTICE_CHARS);
  const matches = excerpts.slice(0, lines.length).map(({ path, line }) => ({ path, line }));
  const cut = more || matches.length < excerpts.length;
  if (cut) lines.push(`[Cut after ${matches.length} matches. Narrow the pattern, path or include.]`);
  else if (matches.length === 0) lines.push(`No matches. ${NOT_SEARCHED}`);
  const text = [...lines, ...notes, ...unreadableNotice(files, unreadable)].join("\n");
  return { ok: true, text, data: { matches, cut } };
}
