import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "./project.js";

const sh = (script, ...args) => execFileSync("sh", ["-ec", script, "sh", ...args], { stdio: "pipe" });

/** Undefined where this user may not mount one. */
function mount(script) {
  const folder = temporaryFolder();
  const disk = join(folder, "disk");
  mkdirSync(disk);
  try {
    sh(script, disk);
  } catch {
    return undefined;
  }
  onTestFinished(() => void sh('umount "$1"', disk));
  return disk;
}

export const smallDisk = () => mount('mount -t tmpfs -o size=512k small "$1"');

export function caselessDisk() {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "disk"));
  if (existsSync(join(folder, "DISK"))) return join(folder, "disk");
  return mount('truncate -s 8M "$1.img"; mkfs.exfat "$1.img"; mount -t exfat-fuse -o loop "$1.img" "$1"');
}

/** Leaves this many pages free. */
export function fill(disk, pages) {
  const [filler, spare] = [join(disk, "filler"), join(disk, "spare")];
  sh('rm -f "$1"', filler);
  writeFileSync(spare, Buffer.alloc(pages * 4096, 1));
  sh('cat /dev/zero > "$1" || rm "$2"', filler, spare);
  return () => void sh('rm "$1"', filler);
}
