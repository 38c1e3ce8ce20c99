import type { Failure } from "@understudy/base";
import { failure, type Outcome } from "@understudy/base";
import type { Write } from "@understudy/changes";
import * as z from "zod";
import { type FileTool, pathSchema } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { foldersOf } from "../workspace/folders.js";
import { locate, locateEntry, namesFolder, type Place } from "../workspace/locate.js";
import { isSameFile, pathChanged } from "../workspace/open-file.js";
import { writeChanges } from "../workspace/write-changes.js";
import { countOf, judgeNames, type Survey, survey } from "./survey.js";

const MAX_MOVED_BYTES = 512 * 1024 * 1024;

const inputSchema = z.object({ from: pathSchema, to: pathSchema });

export const moveTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Move",
  description: "Move a file or folder to a new path.",
  inputSchema,
  readOnly: false,
  aliases: {
    names: ["move_file", "rename", "rename_file"],
    fields: {
      from: ["source", "src", "source_path", "old_path", "from_path", "file_path", "path"],
      to: ["destination", "dest", "dst", "target", "destination_path", "new_path", "to_path"],
    },
  },
  describe: ({ from, to }) => `${from} -> ${to}`,
  async run(files, { from, to }) {
    const source = survey(files, from);
    if (!source.ok) return source;
    const target = judgeTarget(files, source, to);
    if (!target.ok) return target;
    const failed = await carry(files, source, target.path);
    if (failed) return failed;
    for (const suffix of source.leaves) {
      const version = files.seen.get(source.path + suffix);
      files.seen.delete(source.path + suffix);
      if (version === undefined) files.seen.delete(target.path + suffix);
      else files.seen.set(target.path + suffix, version);
    }
    const text = `Moved ${source.path} to ${target.path}${countOf(source)}.`;
    return { ok: true, text, data: { from: source.path, to: target.path } };
  },
};

async function carry(files: Files, source: Survey, target: string): Promise<Failure | undefined> {
  const writes: Write[] = [];
  let total = 0;
  for (const suffix of source.leaves) {
    const path = source.path + suffix;
    const { version, bytes } = files.tree.read(path);
    total += bytes?.length ?? 0;
    const to =
      version?.type === "link"
        ? { link: version.target }
        : version?.type === "file" && bytes && { bytes, mode: version.mode };
    if (!to || total > MAX_MOVED_BYTES) {
      return failure("too_large", `Refused: ${source.path} is unreadable, or too large to save for undo. Leave it.`);
    }
    writes.push({ path, from: version, to: null }, { path: target + suffix, from: null, to });
  }
  const written = await writeChanges(files, writes, {
    by: "tool",
    removeFolders: source.folders.map((suffix) => source.path + suffix),
    createFolders: source.folders.map((suffix) => target + suffix),
  });
  if (!written.ok) return written;
  return written.conflicts[0] === undefined ? undefined : pathChanged(written.conflicts[0]);
}

function judgeTarget(files: Files, source: Survey, given: string): Outcome<Place> {
  const target = locateEntry(files, given, "judgeRead");
  if (!target.ok) return target;
  const refusal = judgeNames(files, target, source) ?? (source.stats.isDirectory() ? undefined : namesFolder(given));
  if (refusal) return refusal;
  if (`${target.path}/`.startsWith(`${source.path}/`)) {
    return failure("move_into_itself", `${source.path} cannot move onto or into itself. Name another path.`);
  }
  // Under a name such as `.github`, the link would make ordinary files count as protected ones.
  const linked = source.stats.isSymbolicLink() ? locate(files, source.path, "judgeRead") : undefined;
  if (linked && !(linked.ok && files.tree.stat(linked.path)?.isFile())) {
    return failure("folder_link", `Refused: ${source.path} is a link, and not to a file. Move what it leads to.`);
  }
  const inTheWay = [...foldersOf([target.path])].find((folder) => files.tree.stat(folder)?.isFile());
  if (inTheWay) return failure("not_a_folder", `Refused: ${inTheWay} is a file, so nothing can move into it.`);
  const occupant = files.tree.stat(target.path);
  // On a disk that ignores case, a change of case finds the source itself at the new name.
  if (occupant && !isSameFile(occupant, source.stats)) {
    const advice = occupant.isDirectory()
      ? "Give the whole new path, name included"
      : "Delete it first, or name another";
    return failure("already_exists", `Refused: ${target.path} already exists. ${advice}.`);
  }
  return target;
}
