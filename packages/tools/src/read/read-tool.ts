import { failure } from "@understudy/base";
import * as z from "zod";
import { editorCommand, FILE_PATH_ALIASES, toCount } from "../aliases.js";
import { binaryFile, decode, decodeChunks } from "../text/decode.js";
import { toEditable } from "../text/editable.js";
import { ENCODING_ADVICE, loadEncoding } from "../text/encoding.js";
import { fitLines } from "../text/numbered.js";
import { cancelled, type FileTool, NOTICE_CHARS, pathSchema, type Reply } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { locate } from "../workspace/locate.js";
import type { Unseen } from "../workspace/memory.js";
import { withFile } from "../workspace/open-file.js";
import { snapshotOf } from "../workspace/snapshot.js";
import { namedEncoding, readsAsUtf8 } from "./file-encoding.js";
import { allUnseen, markShown, type ShownLine } from "./unseen.js";
import { readWindow } from "./window.js";

const inputSchema = z.object({
  file_path: pathSchema,
  offset: z.int().nonnegative().optional(),
  limit: z.int().positive().optional(),
  column: z.int().nonnegative().optional(),
  encoding: z.string().optional(),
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
      column: ["col", "start_column", "char_offset"],
      encoding: ["charset"],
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
  async run(files, input, signal) {
    const place = locate(files, input.file_path, "judgeRead");
    if (!place.ok) return place;
    const given = await loadEncoding(input.encoding);
    if (!given.ok) return given;
    const { path } = place;
    const offset = input.offset || 1;
    const column = input.column === undefined ? undefined : input.column || 1;
    const limit = input.limit ?? ((column ?? 1) > 1 ? 1 : files.limits.read_window_lines);
    const maxChars = files.limits.max_tool_output_chars - NOTICE_CHARS;
    return withFile(files, place, async (file): Promise<Reply> => {
      const snapshot = snapshotOf(files, file);
      const { bytes, version, stats } = snapshot;
      const keepsEncoding = !input.encoding && !readsAsUtf8(bytes);
      const encoding = keepsEncoding ? await namedEncoding(files, path, snapshot) : given.encoding;
      const chunks = bytes ? [decode(bytes, encoding?.name)] : decodeChunks(file.fd, signal, encoding?.name);
      const request = { path, offset, column, limit, maxChars, count: bytes !== undefined };
      const window = await readWindow(chunks, request, files.redactor);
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
      if ((column ?? 1) > 1 && !window.lines[0]?.text) {
        return failure("past_the_end", `Line ${offset} of ${path} ends before column ${column}.`);
      }
      const lines = fitLines(
        window.lines.map(({ text }, index) => `${offset + index}: ${text}`),
        maxChars,
      );
      const shown = window.lines
        .slice(0, lines.length)
        .map(({ cutAt }, index) => ({ number: offset + index, from: index === 0 ? (column ?? 1) : 1, cutAt }));
      const isLossy = bytes
        ? !toEditable(bytes, encoding).knownEncoding
        : lines.some((line) => line.includes("\ufffd"));
      files.seen.set(path, version);
      if (encoding && !isLossy) files.memory.encodings.set(path, { name: encoding.name, version });
      else files.memory.encodings.delete(path);
      if (total !== undefined && !isLossy) markShown(unseenOf(files, version, total), shown);
      const notices = [...cutNotices(shown, total, stats.size), ...encodingNotices(isLossy, encoding?.name, bytes)];
      return { ok: true, text: total === 0 ? "(empty file)" : [...lines, ...notices].join("\n"), data: { path } };
    });
  },
};

function unseenOf({ memory }: Files, version: string, total: number): Unseen {
  const unseen = memory.unseen.get(version) ?? allUnseen(total);
  // An edit can only estimate where the last unseen lines have gone.
  unseen.lines = unseen.lines.map(({ first, last }) => ({
    first: Math.min(first, total),
    last: Math.min(last, total),
  }));
  memory.unseen.set(version, unseen);
  return unseen;
}

function cutNotices(shown: readonly ShownLine[], total: number | undefined, size: number): string[] {
  const [first = 0, last = 0] = [shown[0]?.number, shown.at(-1)?.number];
  const cut = shown.find(({ cutAt }) => cutAt !== undefined);
  return [
    ...(cut
      ? [`[For the rest of a cut line, give its offset and column: offset ${cut.number}, column ${cut.cutAt}.]`]
      : []),
    ...(last === total
      ? []
      : [`[Lines ${first}-${last} of ${total ?? `a file of ${size} bytes`}. Next offset: ${last + 1}.]`]),
  ];
}

function encodingNotices(isLossy: boolean, name: string | undefined, bytes: Buffer | undefined): string[] {
  if (isLossy)
    return [
      `[The file is not ${name ?? "UTF-8"}: \ufffd stands for what could not be read. Read it ${ENCODING_ADVICE}.]`,
    ];
  return name && readsAsUtf8(bytes)
    ? ["[The file is also valid UTF-8. If it looks garbled, Read it without `encoding`.]"]
    : [];
}
