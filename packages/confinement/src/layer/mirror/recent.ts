import { spawn } from "node:child_process";
import { statfsSync, utimesSync, writeFileSync } from "node:fs";
import { entryAt, fieldsOf, ifReachable, isProgram } from "@understudy/base";

const FIND = "/usr/bin/find";
/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs: their times come from this machine's clock. */
const LINUX_LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e];
/** A file's time may lag the clock by a tick. */
const CLOCK_LAG_MS = 50;
/** Apple's `find` may compare whole seconds, and would then miss a change in the marker's own second. */
const BSD_RESOLUTION_MS = 1000;

export interface RecentSearch {
  root: string;
  /** Lists of folders, each searched by a process of its own. */
  shares: readonly (readonly string[])[];
  sinceMs: number;
  /** A file of ours, outside the root, whose time stands for `sinceMs`. */
  marker: string;
  /** Not entered. */
  skippedNames: readonly string[];
  skippedPaths: readonly string[];
}

function hasOwnClock(root: string): boolean {
  if (process.platform === "darwin") return !root.startsWith("/Volumes/");
  return process.platform === "linux" && LINUX_LOCAL_DISKS.includes(ifReachable(() => statfsSync(root).type) ?? 0);
}

/**
 * The entries whose status changed since a moment, a time that no program can set. `find` takes a fraction of the
 * time that Node needs to look at each. Undefined where it cannot tell.
 */
export async function findRecent(search: RecentSearch): Promise<string[] | undefined> {
  const { root, sinceMs, marker } = search;
  if (!isProgram(FIND) || !hasOwnClock(root)) return undefined;
  writeFileSync(marker, "");
  const since = (sinceMs - CLOCK_LAG_MS - (process.platform === "darwin" ? BSD_RESOLUTION_MS : 0)) / 1000;
  utimesSync(marker, since, since);
  const skips = [
    ...search.skippedNames.map((name) => ["-name", name]),
    ...search.skippedPaths.map((path) => ["-path", `./${path.replace(/[[\]*?\\]/g, "\\$&")}`]),
  ].flatMap((test) => ["-type", "d", ...test, "-prune", "-o"]);
  const found = await Promise.all(
    search.shares.map((folders) => {
      const starts = folders.filter((folder) => entryAt(`${root}/${folder}`)).map((path) => (path ? `./${path}` : "."));
      return starts.length > 0 ? find(root, [...starts, ...skips, "-cnewer", marker, "-print0"]) : [];
    }),
  );
  return found.includes(undefined) ? undefined : found.flatMap((paths) => paths ?? []);
}

function find(root: string, args: readonly string[]): Promise<string[] | undefined> {
  const child = spawn(FIND, args, {
    cwd: root,
    env: { LC_ALL: "C" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  return new Promise((resolve) => {
    child.on("error", () => resolve(undefined));
    child.on("close", (status) =>
      resolve(status === 0 ? fieldsOf(Buffer.concat(chunks)).map((path) => path.slice("./".length)) : undefined),
    );
  });
}
