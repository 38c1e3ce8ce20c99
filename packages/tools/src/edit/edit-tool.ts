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

const MAX_EDITS = 100;

const editSchema = z.object({ old_string: z.string(), new_string: z.string(), replace_all: z.boolean().optional() });
const inputSchema = z.object({ file_path: pathSchema, ...editSchema.shape });
/** Claude Code's MultiEdit: each edit works on the result of the one before, and all are made or none. */
const severalSchema = z.object({ file_path: pathSchema, edits: z.array(editSchema).min(1).max(MAX_EDITS) });

export const editTool: FileTool<z.output<typeof inputSchema | typeof severalSchema>> = {
  name: "Edit",
  description: "Replace exact text in a file. old_string must be unique unless replace_all. Shows the result.",
  inputSchema,
  unlistedForm: { when: "edits", inputSchema: severalSchema },
  readOnly: false,
  aliases: {
    names: [
      "MultiEdit",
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
  async run(files, input) {
    const edits = "edits" in input ? input.edits : [input];
    const place = locate(files, input.file_path, "judgeWrite");
    if (!place.ok) return place;
    const { path } = place;
    if (edits.some(({ old_string }) => old_string === "")) {
      return failure("empty_match", "old_string is empty. Use Write to create or fill a file.");
    }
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
    let { bytes } = previous;
    let unseen = memory.unseen.get(previous.version);
    const replies: string[] = [];
    for (const [index, { old_string, new_string, replace_all = false }] of edits.entries()) {
      const [before, after] = [old_string.toWellFormed(), new_string.toWellFormed()];
      const plan = planEdit(files, bytes, { path, before, after, all: replace_all, seen, encoding });
      if (!plan.ok) {
        const which = `Edit ${index + 1} of ${edits.length} failed, so none was made. Send them all again. `;
        return edits.length > 1 ? failure(plan.code, which + plan.message) : plan;
      }
      bytes = plan.bytes;
      if (bytes.length > files.maxWriteBytes) return tooLarge(files, path);
      unseen &&= afterEdit(unseen, plan.at, plan.growth);
      // Later edits would outdate the lines that an earlier one shows.
      replies.push(edits.length > 1 ? `${index + 1}. ${plan.summary}` : `${plan.summary}:\n${plan.lines}`);
    }
    const failed = await save(files, place, bytes, previous);
    if (failed) return failed;

    const version = versionOf(bytes);
    const saved = searched ? locate(files, path, "judgeRead") : undefined;
    const stats = saved?.ok && statEntry(saved.absolute);
    if (read) files.seen.set(path, version);
    if (unseen) memory.unseen.set(version, unseen);
    if (stats) memory.searched.set(path, stampOf(stats));
    if (encoding) memory.encodings.set(path, { name: encoding.name, version });
    const text = [...replies, ...noticesAfterWrite(files, path, previous, bytes)].join("\n");
    return { ok: true, text, data: { path } };
  },
};
