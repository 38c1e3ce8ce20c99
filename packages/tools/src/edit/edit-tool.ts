import { failure } from "@understudy/base";
import * as z from "zod";
import { editorCommand, FILE_PATH_ALIASES } from "../aliases.js";
import { namedEncoding } from "../read/file-encoding.js";
import { afterEdit } from "../read/unseen.js";
import { binaryFile, decode, isBinary } from "../text/decode.js";
import { type FileTool, pathSchema } from "../workspace/file-tool.js";
import { locate, statEntry } from "../workspace/locate.js";
import { stampOf } from "../workspace/memory.js";
import { takeSnapshot, versionOf } from "../workspace/snapshot.js";
import { noticesAfterWrite } from "./after-write.js";
import { planEdit } from "./plan-edit.js";
import { save, staleFile, tooLarge } from "./save.js";

const inputSchema = z.object({
  file_path: pathSchema,
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export const editTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Edit",
  description: "Replace exact text in a file. old_string must be unique unless replace_all. Shows the result.",
  inputSchema,
  readOnly: false,
  aliases: {
    names: [
      "edit_file",
      "str_replace",
      "search_replace",
      "replace",
      "replace_in_file",
      ...editorCommand("str_replace"),
    ],
    fields: {
      file_path: FILE_PATH_ALIASES,
      old_string: ["old_str", "old_text", "old", "search"],
      new_string: ["new_str", "new_text", "new", "replace", "replacement"],
      replace_all: ["all", "global", "allow_multiple"],
    },
  },
  verbatim: ["old_string", "new_string"],
  describe: ({ file_path }) => file_path,
  async run(files, { file_path, old_string, new_string, replace_all = false }) {
    const place = locate(files, file_path, "judgeWrite");
    if (!place.ok) return place;
    const { path } = place;
    if (old_string === "") return failure("empty_match", "old_string is empty. Use Write to create or fill a file.");
    const previous = takeSnapshot(files, place, "judgeWrite");
    if (!previous.ok) return previous;
    if (!previous.bytes) return tooLarge(files, path);
    const encoding = await namedEncoding(files, path, previous);
    if (isBinary(decode(previous.bytes, encoding?.name))) return binaryFile(path, previous.bytes.length);
    const { memory } = files;
    const read = files.seen.has(path);
    if (read && files.seen.get(path) !== previous.version) return staleFile(path);
    const searched = memory.searched.get(path) === stampOf(previous.stats);
    const seen = read ? "read" : searched ? "searched" : "no";
    const [before, after] = [old_string.toWellFormed(), new_string.toWellFormed()];
    const plan = planEdit(files, previous.bytes, { path, before, after, all: replace_all, seen, encoding });
    if (!plan.ok) return plan;
    const failed = await save(files, place, plan.bytes, previous);
    if (failed) return failed;

    const version = versionOf(plan.bytes);
    const unseen = memory.unseen.get(previous.version);
    const saved = searched ? locate(files, path, "judgeRead") : undefined;
    const stats = saved?.ok && statEntry(saved.absolute);
    if (read) files.seen.set(path, version);
    if (unseen) memory.unseen.set(version, afterEdit(unseen, plan.at, plan.growth));
    if (stats) memory.searched.set(path, stampOf(stats));
    if (encoding) memory.encodings.set(path, { name: encoding.name, version });
    const text = [plan.reply, ...noticesAfterWrite(files, path, previous, plan.bytes)].join("\n");
    return { ok: true, text, data: { path } };
  },
};
