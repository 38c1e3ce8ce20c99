import { writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

/** Replaces a private file whole or not at all. Throws what the disk refuses. */
export function replaceFile(path: string, text: string): void {
  // The library ignores a short write, so on a full disk it would install half a file.
  writeFileAtomic.sync(path, "", {
    mode: 0o600,
    fsync: false,
    tmpfileCreated: (staged) => writeFileSync(staged, text),
  });
}
