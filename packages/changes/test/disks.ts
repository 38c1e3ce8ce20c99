import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "./project.js";

const sh = (script, ...args) => execFileSync("sh", ["-ec", script, "sh", ...args], { stdio: "pipe" });

/** Undefined where this user may not mount one. */
export function smallDisk() {
  const folder = temporaryFolder();
  const disk = join(folder, "disk");
  mkdirSync(disk);
  try {
    sh('mount -t tmpfs -o size=512k small "$1"', disk);
  } catch {
    return undefined;
  }
  onTestFinished(() => void sh('umount "$1"', disk));
  return disk;
}

/** Leaves this many pages free. */
export function fill(disk, pages) {
  const [filler, spare] = [join(disk, "filler"), join(disk, "spare")];
  sh('rm -f "$1"', filler);
  writeFileSync(spare, Buffer.alloc(pages * 4096, 1));
  sh('cat /dev/zero > "$1" || rm "$2"', filler, spare);
  return () => void sh('rm "$1"', filler);
}
