import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Failure, failure, type Outcome } from "@understudy/base";
import { secretRefusal } from "@understudy/policy";
import * as z from "zod";
import { editorCommand, FILE_PATH_ALIASES } from "../aliases.js";
import { namedEncoding } from "../read/file-encoding.js";
import { nextRead } from "../read/unseen.js";
import { sealSecrets } from "../secrets/seal.js";
import { type Editable, toEditable, unknownEncoding } from "../text/editable.js";
import type { Encoding } from "../text/encoding.js";
import { type FileTool, pathSchema } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { locate, namesFolder, statEntry } from "../workspace/locate.js";
import { nothingUnseen } from "../workspace/memory.js";
import { type Snapshot, takeSnapshot, versionOf } from "../workspace/snapshot.js";
import { noticesAfterWrite } from "./after-write.js";
import { judgeContent } from "./judge-content.js";
import { save, staleFile, tooLarge } from "./save.js";

const inputSchema = z.object({ file_path: pathSchema, content: z.string() });

export const writeTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Write",
  description: "Create a file, or replace one that you have read to its end. Makes missing folders.",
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
    const { path } = place;
    const previous = statEntry(place.absolute) && takeSnapshot(files, place, "judgeWrite");
    if (previous && !previous.ok) return previous;
    if (files.paths.isSecretFile(path)) return secretRefusal(path);
    const encoding = previous && (await namedEncoding(files, path, previous));
    const plan = planWrite(files, path, content.toWellFormed(), previous, encoding);
    if (!plan.ok) return plan;
    const failed = await save(files, place, plan.bytes, previous);
    if (failed) return failed;

    const version = versionOf(plan.bytes);
    files.seen.set(path, version);
    files.memory.unseen.set(version, nothingUnseen());
    if (encoding) files.memory.encodings.set(path, { name: encoding.name, version });
    else files.memory.encodings.delete(path);
    const done = `${previous ? "Replaced" : "Created"} ${path} (${plan.bytes.length} bytes).`;
    return {
      ok: true,
      text: [done, ...noticesAfterWrite(files, path, previous, plan.bytes)].join("\n"),
      data: { path },
    };
  },
};

/** The model sees neither a byte order mark nor the line ends, so the file keeps both, and its encoding. */
function planWrite(
  files: Files,
  path: string,
  content: string,
  previous: Snapshot | undefined,
  encoding: Encoding | undefined,
): Outcome<{ bytes: Buffer }> {
  const bytes = previous ? previous.bytes : Buffer.alloc(0);
  if (!bytes) return tooLarge(files, path);
  const old = toEditable(bytes, encoding);
  const refusal = previous && judgeOverwrite(files, path, previous, old);
  if (refusal) return refusal;
  const body = getBOMEncoding(bytes) ? content.replace(/^\ufeff/, "") : content;
  const usesCrlf = old.text.includes("\r\n") && !/(?<!\r)\n/.test(old.text);
  const sealed = sealSecrets(files, path, old.text);
  const text = sealed.seal(usesCrlf ? body.replace(/\r?\n/g, "\r\n") : body);
  const restored = judgeContent(old.text, text) ?? sealed.restore(text);
  return restored.ok ? old.encode(restored.text) : restored;
}

/** Whatever the model has not seen of a file would be lost. */
function judgeOverwrite(files: Files, path: string, { version, stats }: Snapshot, old: Editable): Failure | undefined {
  const seen = files.seen.get(path);
  if (seen === undefined) {
    return stats.size === 0
      ? undefined
      : failure("not_read", `Refused: ${path} exists and you have not read it. Read it first.`);
  }
  if (seen !== version) return staleFile(path);
  if (!old.knownEncoding) return unknownEncoding(path, "Its text would be lost. Edit its ASCII parts, or");
  const unseen = files.memory.unseen.get(version);
  if (unseen?.lines.length === 0) return undefined;
  return failure(
    "partly_read",
    `Refused: you have seen only part of ${path}, and the rest would be lost. Use Edit, or first Read ${nextRead(unseen)}.`,
  );
}
