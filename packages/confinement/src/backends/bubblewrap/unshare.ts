import { mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { findSystemProgram } from "../../toolchain/system.js";
import type { OverlayView, View } from "../boundary.js";

const MOUNT_THEN_RUN = 'cd "$1" && "$2" -n -t overlay -o "$3" overlay merged && shift 3 && exec "$@"';

interface OuterMount {
  /** Goes before bubblewrap. */
  argv: string[];
  /** Bubblewrap's arguments that give the user's own ids back. */
  identity: string[];
  /** The mounted overlay, which bubblewrap binds like any folder. */
  view: View;
}

/** For bubblewrap before 0.11, which has no overlays: mounts one in a namespace around it. */
export function mountThroughUnshare(view: OverlayView, privateFolder: string): Outcome<OuterMount> {
  const unshare = findSystemProgram("unshare");
  const mount = findSystemProgram("mount");
  if (!unshare || !mount) return failure("launch_failed", "An overlay needs bubblewrap 0.11, or unshare and mount.");
  const folder = mkdtempSync(join(privateFolder, "mount-"));
  // Links stand in for the real paths, whose commas and colons would split the options.
  const named = (path: string, name: string) => {
    symlinkSync(path, join(folder, name));
    return name;
  };
  const lower = view.sources.map((source, index) => named(source, `lower${index}`)).reverse();
  const writable = `upperdir=${named(view.upper, "upper")},workdir=${named(view.work, "work")}`;
  const options = `lowerdir=${lower.join(":")},${writable},userxattr,volatile`;
  mkdirSync(join(folder, "merged"));
  return {
    ok: true,
    argv: [unshare, "-rm", "/bin/sh", "-c", MOUNT_THEN_RUN, "sh", folder, mount, options],
    identity: ["--uid", String(process.getuid?.()), "--gid", String(process.getgid?.())],
    view: { kind: "mirror", folder: join(folder, "merged"), lent: [] },
  };
}
