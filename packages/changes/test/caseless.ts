import { basename, dirname, join } from "node:path";

/** A folder of this name stands for a disk that ignores case and keeps it, as a Mac's does. */
export const CASELESS = "caseless-disk";

/** `node:fs` with such a disk. Mounting a real one needs root, and Linux's FUSE drivers cache names by case. */
export function withCaselessDisk(fs) {
  const isOnDisk = (path) => typeof path === "string" && path.includes(`/${CASELESS}/`);
  function asStored(path) {
    if (!isOnDisk(path)) return path;
    const [folder, name] = [asStored(dirname(path)), basename(path)];
    const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
    return join(folder, names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  }
  const calls = Object.entries(fs).filter(([name]) => name.endsWith("Sync"));
  const folding = calls.map(([name, call]) => [name, (...given) => call(...given.map(asStored))]);
  return { ...fs, ...Object.fromEntries(folding) };
}
