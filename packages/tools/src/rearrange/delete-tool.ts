import * as z from "zod";
import { FILE_PATH_ALIASES } from "../aliases.js";
import { staleFile } from "../edit/save.js";
import { staleReads } from "../read/inspect.js";
import { type FileTool, pathSchema } from "../workspace/file-tool.js";
import { writeChanges } from "../workspace/write-changes.js";
import { countOf, survey } from "./survey.js";

const inputSchema = z.object({ file_path: pathSchema });

export const deleteTool: FileTool<z.output<typeof inputSchema>> = {
  name: "Delete",
  description: "Delete a file or folder.",
  inputSchema,
  readOnly: false,
  aliases: { names: ["delete_file", "remove_file"], fields: { file_path: FILE_PATH_ALIASES } },
  describe: ({ file_path }) => file_path,
  async run(files, { file_path }) {
    const found = survey(files, file_path);
    if (!found.ok) return found;
    const paths = found.leaves.map((suffix) => found.path + suffix);
    const wasRead = (path: string) => files.seen.has(path) && files.tree.stat(path)?.isFile();
    const [stale] = await staleReads(files, paths.filter(wasRead));
    if (stale !== undefined) return staleFile(stale);
    const writes = paths.map((path) => ({ path, from: files.tree.read(path).version, to: null }));
    const removeFolders = found.folders.map((suffix) => found.path + suffix);
    const written = await writeChanges(files, writes, { by: "tool", removeFolders });
    if (!written.ok) return written;
    if (written.conflicts[0] !== undefined) return staleFile(written.conflicts[0]);
    for (const path of paths) files.seen.delete(path);
    const rest = files.tree.stat(found.path) ? " The folder remains, with what has been put there since." : "";
    return { ok: true, text: `Deleted ${found.path}${countOf(found)}.${rest}`, data: { paths } };
  },
};
