import type { Files } from "./files.js";
import { relativeName } from "./locate.js";
import { recallReads } from "./memory.js";

/** A private copy lacks its installed packages. Like commands, the reading tools find them in the original. */
export function holderOf(files: Files, given: string): Files {
  if (!files.origin) return files;
  const named = relativeName(files, given);
  const isBorrowed = named.ok && files.origin.borrowed.some((folder) => `${named.path}/`.startsWith(`${folder}/`));
  if (!isBorrowed) return files;
  // What is read there is never edited, so it is not remembered.
  return { ...files, root: files.origin.root, rootAliases: [files.root], origin: undefined, ...recallReads() };
}
