import { failure, type Outcome } from "@understudy/base";
import * as z from "zod";
import { editorCommand, FILE_PATH_ALIASES } from "../aliases.js";
import { isAscii, toEditable, unknownEncoding } from "../text/editable.js";
import { type FileTool, pathSchema } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { locate, namesFolder, type Place, statEntry } from "../workspace/locate.js";
import { type Snapshot, takeSnapshot, versionOf } from "../workspace/snapshot.js";
import { judgeContent, save, staleFile, tooLarge } from "./save.js";

const inputSchema = z.object({ file_path: pathSchema, content: z.string() });

export const writeTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Write",
  description: "Create a file, or replace one that you have read. Makes missing folders.",
  inputSchema,
  readOnly: false,
  aliases: {
    names: ["write_file", "write_to_file", "create_file", ...editorCommand("create")],
    fields: { file_path: FILE_PATH_ALIASES, content: ["contents", "file_text", "file_content", "text"] },
  },
  verbatim: ["content"],
  describe: ({ file_path }) => file_path,
  async run(files, { file_path, content }) {
    const place = locate(files, file_path, "judgeWrite");
    if (!place.ok) return place;
    const folder = namesFolder(file_path);
    if (folder) return folder;
    if (content.length > files.maxWriteBytes) return tooLarge(files, place.path);
    const plan = statEntry(place.absolute) ? planOverwrite(files, place, content) : planNew(files, content);
    if (!plan.ok) return plan;
    const failed = await save(files, place, plan.bytes, plan.previous);
    if (failed) return failed;
    files.seen.set(place.path, versionOf(plan.bytes));
    const text = `${plan.previous ? "Replaced" : "Created"} ${place.path} (${plan.bytes.length} bytes).`;
    return { ok: true, text, data: { path: place.path } };
  },
};

type Plan = Outcome<{ bytes: Buffer; previous?: Snapshot }>;

const planNew = (files: Files, content: string): Plan =>
  judgeContent(files, "", content) ?? { ok: true, bytes: Buffer.from(content) };

/** The model sees neither the encoding nor the line ends, so the file keeps both. */
function planOverwrite(files: Files, place: Place, content: string): Plan {
  const previous = takeSnapshot(files, place, "judgeWrite");
  if (!previous.ok) return previous;
  if (!previous.bytes) return tooLarge(files, place.path);
  const seen = files.seen.get(place.path);
  if (seen === undefined && previous.bytes.length > 0) {
    return failure("not_read", `Refused: ${place.path} exists and you have not read it. Read it first.`);
  }
  if (seen !== undefined && seen !== previous.version) return staleFile(place.path);
  const old = toEditable(previous.bytes);
  if (!old.knownEncoding && !isAscii(content)) {
    return unknownEncoding(place.path, "Edit its ASCII parts, or Delete it first to write it anew as UTF-8.");
  }
  const marked = old.encode("").length > 0;
  const body = marked ? content.replace(/^\ufeff/, "") : content;
  const usesCrlf = old.text.includes("\r\n") && !/(?<!\r)\n/.test(old.text);
  const bytes = old.encode(usesCrlf ? body.replace(/\r?\n/g, "\r\n") : body);
  return judgeContent(files, old.text, content) ?? { ok: true, bytes, previous };
}
