import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { relativeName } from "@understudy/base";
import type { Tree } from "@understudy/changes";
import type { LayerCommand, Patch } from "@understudy/confinement";
import { foldersOf } from "../workspace/folders.js";
import type { Replacements } from "./runner-types.js";

export type Drafted = Required<Pick<LayerCommand, "patch" | "removedFolders">>;

/** The draft's changes and then the `extra` ones, under their paths from the project's top. */
export function draftedIn(tree: Tree, top: string, extra?: Drafted): Drafted {
  const prefix = top === tree.root ? "" : `${relativeName(top, tree.root)}/`;
  return {
    patch: new Map([...tree.patch(), ...(extra?.patch ?? [])].map(([path, file]) => [prefix + path, file])),
    removedFolders: [...new Set([...tree.removedFolders(), ...(extra?.removedFolders ?? [])])].map(
      (path) => prefix + path,
    ),
  };
}

/** The folders that lose a file to the replacements. */
export function foldersLosingFiles(replacements: Replacements): string[] {
  return [...foldersOf([...replacements].flatMap(([path, content]) => (content ? [] : path)))];
}

/** Writes the replacements into a private folder, from which a layer can show them. */
export function storeReplacements(replacements: Replacements, tree: Tree, folder: string): Patch {
  if (replacements.size > 0) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return new Map(
    Array.from(replacements, ([path, content], index) => {
      if (content === null) return [path, null];
      const file = join(folder, String(index));
      if ("link" in content) symlinkSync(content.link, file);
      else {
        writeFileSync(file, content.bytes);
        const standing = tree.stat(path);
        chmodSync(file, content.mode ?? (standing?.isFile() ? standing.mode : 0o644));
      }
      return [path, file];
    }),
  );
}
