import { rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { FILE_PATH_ALIASES } from "../aliases.js";
import { staleFile } from "../edit/save.js";
import { staleReads } from "../read/inspect.js";
import { type FileTool, pathSchema } from "../workspace/file-tool.js";
import { statEntry } from "../workspace/locate.js";
import { recordChange } from "../workspace/record-change.js";
import { countOf, resurvey, survey } from "./survey.js";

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
    const wasRead = (path: string) => files.seen.has(path) && statEntry(join(files.root, path))?.isFile();
    const [stale] = await staleReads(files, paths.filter(wasRead));
    if (stale !== undefined) return staleFile(stale);
    const failed = await recordChange(files, paths, () => {
      const changed = resurvey(files, found);
      if (changed) return changed;
      // One by one, so that a file that has just appeared is never lost unrecorded.
      for (const suffix of found.leaves) {
        unlinkSync(join(found.absolute, suffix));
        files.seen.delete(found.path + suffix);
      }
      for (const suffix of found.folders.toReversed()) rmdirSync(join(found.absolute, suffix));
      return undefined;
    });
    return failed ?? { ok: true, text: `Deleted ${found.path}${countOf(found)}.`, data: { paths } };
  },
};
