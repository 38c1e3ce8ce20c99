import type { Files } from "./files.js";

/**
 * The path as the disk spells it. A name that macOS stored decomposed looks the same as the composed one that a model
 * types, and on most disks it is another name.
 */
export function asStored(files: Files, path: string): string {
  if (path.normalize("NFD") === path && path.normalize("NFC") === path) return path;
  return path.split("/").reduce((folder, name) => {
    const names = files.tree.stat(folder)?.isDirectory() ? files.tree.list(folder) : [];
    const stored = names.includes(name) ? name : names.find((other) => other.normalize() === name.normalize());
    return (folder && `${folder}/`) + (stored ?? name);
  }, "");
}
