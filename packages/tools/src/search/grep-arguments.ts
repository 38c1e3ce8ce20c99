import type { ToolAliases } from "@understudy/agent-loop";
import * as z from "zod";
import { SEARCH_PATH_ALIASES, toCount } from "../aliases.js";
import { pathSchema } from "../workspace/file-tool.js";
import { OUTPUT_MODES } from "./grep.js";

const lineCount = z.int().nonnegative().optional();

export const grepInputSchema = z.object({
  pattern: z.string(),
  path: pathSchema.optional(),
  include: z.string().optional(),
  output_mode: z.enum(OUTPUT_MODES).optional(),
  context: lineCount,
  before: lineCount,
  after: lineCount,
  ignore_case: z.boolean().optional(),
  literal: z.boolean().optional(),
  limit: lineCount,
  encoding: z.string().optional(),
});
export type GrepInput = z.output<typeof grepInputSchema>;

/** Ripgrep's file types, where one is not simply an extension. */
const EXTENSIONS = new Map(
  Object.entries({
    js: "js,jsx,mjs,cjs,vue",
    javascript: "js,jsx,mjs,cjs",
    ts: "ts,tsx,mts,cts",
    typescript: "ts,tsx,mts,cts",
    py: "py,pyi",
    python: "py,pyi",
    rust: "rs",
    ruby: "rb,rake,gemspec",
    c: "c,h",
    cpp: "cpp,cc,cxx,hpp,hh,hxx,h",
    csharp: "cs",
    kotlin: "kt,kts",
    elixir: "ex,exs",
    markdown: "md,mdx",
    yaml: "yml,yaml",
    css: "css,scss",
    html: "html,htm",
    sh: "sh,bash,zsh",
  }),
);

function globOfType(type: string): string {
  const extensions = EXTENSIONS.get(type.toLowerCase()) ?? type.replace(/^\*?\./, "");
  return extensions.includes(",") ? `*.{${extensions}}` : `*.${extensions}`;
}

export const grepAliases: ToolAliases = {
  names: ["grep_search", "grep_files", "ripgrep", "rg", "search_file_content"],
  fields: {
    path: SEARCH_PATH_ALIASES,
    include: ["glob", "include_pattern", "file_pattern", "file_glob", "includes"],
    pattern: ["query", "regex", "regexp", "search_pattern"],
    output_mode: ["mode", "output"],
    context: ["context_lines", "lines_of_context"],
    before: ["-B", "before_context", "context_before", "context_lines_before", "lines_before"],
    after: ["-A", "after_context", "context_after", "context_lines_after", "lines_after"],
    ignore_case: ["-i", "case_insensitive", "insensitive"],
    literal: ["-F", "fixed_strings", "fixed_string", "literal_text"],
    limit: ["head_limit", "max_results", "max_matches", "total_max_matches"],
    encoding: ["charset"],
  },
  convert(name, value) {
    const [isOn, isOff] = [String(value) === "true", String(value) === "false"];
    // Names are compared without case, so only the value tells `-C` from `-c`.
    if (name === "c" && toCount(value) >= 0) return { context: toCount(value) };
    if (["c", "count", "countonly"].includes(name) && isOn) return { output_mode: "count" };
    if (["l", "fileswithmatches", "filesonly", "namesonly"].includes(name) && isOn)
      return { output_mode: "files_with_matches" };
    if (["casesensitive", "matchcase"].includes(name) && (isOn || isOff)) return { ignore_case: isOff };
    if (["isregex", "isregexp", "useregex"].includes(name) && (isOn || isOff)) return { literal: isOff };
    if (["n", "linenumber", "linenumbers", "r", "recursive", "hidden"].includes(name)) return {};
    if (typeof value !== "string" || value === "") return undefined;
    if (["type", "filetype"].includes(name)) return { include: globOfType(value) };
    return name === "exclude" ? { include: `!${value}` } : undefined;
  },
};
