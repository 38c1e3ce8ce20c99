import { failure } from "@understudy/base";
import * as z from "zod";
import { editorCommand, FILE_PATH_ALIASES, toCount } from "../aliases.js";
import { binaryFile, decode, decodeChunks } from "../text/decode.js";
import { fitLines, numbered } from "../text/numbered.js";
import { cancelled, type FileTool, NOTICE_CHARS, pathSchema, type Reply } from "../workspace/file-tool.js";
import { locate } from "../workspace/locate.js";
import { withFile } from "../workspace/open-file.js";
import { snapshotOf } from "../workspace/snapshot.js";
import { readWindow } from "./window.js";

const inputSchema = z.object({
  file_path: pathSchema,
  offset: z.int().nonnegative().optional(),
  limit: z.int().positive().optional(),
});

export const readTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Read",
  description: "Read a text file as numbered lines: `limit` lines from line `offset`.",
  inputSchema,
  readOnly: true,
  aliases: {
    names: ["read_file", "view", "view_file", "open_file", "cat", ...editorCommand("view")],
    fields: {
      file_path: FILE_PATH_ALIASES,
      offset: ["start_line", "line_start", "from_line"],
      limit: ["max_lines", "num_lines", "line_count", "n_lines"],
    },
    convert(name, value, known) {
      if (name === "viewrange" && Array.isArray(value)) {
        const [offset, last] = [toCount(value[0]), toCount(value[1])];
        if (offset > 0) return last >= offset ? { offset, limit: last - offset + 1 } : { offset };
      }
      const limit = toCount(value) - toCount(known.offset ?? 1) + 1;
      return ["endline", "lineend", "toline"].includes(name) && limit > 0 ? { limit } : undefined;
    },
  },
  describe: ({ file_path, offset }) => `${file_path}${offset ? `:${offset}` : ""}`,
  run(files, input, signal) {
    const place = locate(files, input.file_path, "judgeRead");
    if (!place.ok) return place;
    const { path } = place;
    const offset = input.offset || 1;
    const limit = input.limit ?? files.limits.read_window_lines;
    const maxChars = files.limits.max_tool_output_chars - NOTICE_CHARS;
    return withFile(files, place, async (file): Promise<Reply> => {
      const { bytes, version, stats } = snapshotOf(files, file);
      const chunks = bytes ? [decode(bytes)] : decodeChunks(file.fd, signal);
      const window = await readWindow(chunks, { offset, limit, maxChars, count: bytes !== undefined }, files.redactor);
      if (signal?.aborted) return cancelled();
      if (!window) {
        // Otherwise a file that has turned binary would stay stale for good.
        files.seen.delete(path);
        return binaryFile(path, stats.size);
      }
      const { total } = window;
      if (total !== undefined && offset > Math.max(total, 1)) {
        return failure("past_the_end", `${path} ends at line ${total}, before offset ${offset}.`);
      }
      files.seen.set(path, version);
      if (total === 0) return { ok: true, text: "(empty file)", data: { path } };
      const lines = fitLines(
        window.lines.map((line, index) => numbered(offset + index, line)),
        maxChars,
      );
      const last = offset + lines.length - 1;
      if (last !== total) {
        lines.push(
          `[Lines ${offset}-${last} of ${total ?? `a file of ${stats.size} bytes`}. Next offset: ${last + 1}.]`,
        );
      }
      return { ok: true, text: lines.join("\n"), data: { path } };
    });
  },
};
