import type { Stats } from "node:fs";
import { join } from "node:path";
import { ancestorsOf, entryAt, namesIn } from "@understudy/base";
import type { Files } from "./files.js";

/**
 * Whether a file with several names is the project's own source. Otherwise this name could be a way round the rules
 * for a secret file, or for one outside the workspace.
 */
export const isLinkedSource = (files: Files, path: string, stats: Stats): boolean =>
  !files.secretFiles.includes(stats) && (files.repository?.tracks(path) || isLinkedByPnpm(files.root, path, stats));

/** For a `file:` dependency, pnpm links each file of the folder into `node_modules/.pnpm/<name>@file+<folder>`. */
function isLinkedByPnpm(root: string, path: string, { dev, ino }: Stats): boolean {
  const file = join(root, path);
  const stores = [root, ...ancestorsOf(root)].map((folder) => join(folder, "node_modules", ".pnpm"));
  const packages = stores.flatMap((store) =>
    namesIn(store)
      .filter((entry) => entry.includes("@file+"))
      .map((entry) => join(store, entry, "node_modules", entry.slice(0, entry.indexOf("@file+")).replace("+", "/"))),
  );
  return packages.some((installed) =>
    ancestorsOf(file).some((folder) => {
      const twin = entryAt(join(installed, file.slice(folder.length)));
      return twin?.dev === dev && twin.ino === ino;
    }),
  );
}
