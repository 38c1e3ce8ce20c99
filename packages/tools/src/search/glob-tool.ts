import { failure } from "@understudy/base";
import * as z from "zod";
import { SEARCH_PATH_ALIASES } from "../aliases.js";
import { fitLines, shownPath } from "../text/numbered.js";
import { type FileTool, NOTICE_CHARS, pathSchema } from "../workspace/file-tool.js";
import { locate, statEntry } from "../workspace/locate.js";
import { notFound } from "../workspace/missing.js";
import { globFilter } from "./file-filter.js";
import { listFiles } from "./list-files.js";
import { ignoredNotice, unreadableNotice } from "./notices.js";

const inputSchema = z.object({ pattern: z.string(), path: pathSchema.optional() });

export const globTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Glob",
  description: "List files matching a glob. A pattern without / matches at any depth.",
  inputSchema,
  readOnly: true,
  aliases: {
    names: ["find_files", "glob_file_search"],
    fields: { path: SEARCH_PATH_ALIASES, pattern: ["query", "search_pattern", "glob", "glob_pattern", "file_pattern"] },
  },
  describe: ({ pattern, path }) => `${pattern}${path ? ` in ${path}` : ""}`,
  async run(files, { pattern, path }, signal) {
    const place = locate(files, path || ".", "judgeRead");
    if (!place.ok) return place;
    const entry = statEntry(place.absolute);
    if (!entry) return notFound(place.path);
    if (!entry.isDirectory()) return failure("not_a_folder", `${place.path} is not a folder. Give its folder as path.`);
    const filter = globFilter(files, pattern, place.path);
    if (!filter.ok) return filter;
    const ignored = ignoredNotice(files, place.path, filter);
    const list = await listFiles(files, place.path, filter, files.limits.max_glob_paths, signal);
    if (!list.ok) return list;
    const notices = [...unreadableNotice(files, list.unreadable), ...(await ignored)];
    const room = files.limits.max_tool_output_chars - notices.join("\n").length - NOTICE_CHARS;
    const lines = fitLines(list.paths.map(shownPath), room);
    const paths = list.paths.slice(0, lines.length);
    const cut = paths.length < list.total;
    if (cut)
      lines.push(`[Cut: ${paths.length} of ${list.exact ? "" : "about "}${list.total} files. Narrow the search.]`);
    if (list.total === 0) lines.push("No files match. Secret files and links are left out.");
    return { ok: true, text: [...lines, ...notices].join("\n"), data: { paths, cut } };
  },
};
