import { dirname, join, relative, sep } from "node:path";
import { workTreeOf } from "@understudy/base";
import { ancestorsOf, Disk, NEVER_READ } from "./disk.js";
import { listIgnoredFiles } from "./git/index.js";
import { CHANGE_LIMITS } from "./limits.js";
import type { Blobs } from "./record/blobs.js";
import { RecordFault } from "./record/log.js";
import type { PendingWrite } from "./record/pending.js";
import { sameVersion, type Version } from "./record/version.js";
import type { Site } from "./watch/state.js";
import type { Scan } from "./watch/tree.js";

/** Saves the old bytes of files that a tool is about to write. */
export async function prepareWrite(site: Site, blobs: Blobs, paths: readonly string[]): Promise<PendingWrite> {
  const ignored = await ignoredAmong(site, paths);
  const disk = new Disk(site.root);
  const files = [...new Set(paths)].map((path) => {
    const before = capture(site, disk, blobs, path);
    if (before?.type === "unread" && !site.paths.isSecret(path)) {
      const limit = `${CHANGE_LIMITS.fileBytes / 2 ** 20} MiB`;
      const message = `Refused: ${JSON.stringify(path)} is unreadable or over ${limit}, so a change could not be undone. Leave it as it is.`;
      throw new RecordFault("cannot_save", message);
    }
    return { path, before, ignored: ignored.has(path) };
  });
  return { files, missingFolders: [...new Set(paths.flatMap(ancestorsOf))].filter((path) => !disk.isFolder(path)) };
}

export function finishWrite(site: Site, blobs: Blobs, { files, missingFolders }: PendingWrite): Scan {
  const disk = new Disk(site.root);
  return {
    differences: files
      .map((file) => ({ ...file, after: capture(site, disk, blobs, file.path) }))
      .filter(({ before, after }) => !sameVersion(before, after)),
    createdFolders: missingFolders.filter((path) => disk.isFolder(path)),
  };
}

function capture(site: Site, disk: Disk, blobs: Blobs, path: string): Version {
  const { version, bytes } = disk.read(path, site.paths.isSecret(path) ? NEVER_READ : undefined);
  if (bytes && version?.type === "file") blobs.save(bytes, version.hash);
  return version;
}

async function ignoredAmong({ git, origin }: Site, paths: readonly string[]): Promise<Set<string>> {
  const ignored = new Set<string>();
  if (!git) return ignored;
  const byWorkTree = new Map<string, Map<string, string>>();
  for (const path of paths) {
    const file = join(origin, path);
    const workTree = workTreeOf(dirname(file));
    if (!workTree) continue;
    const group = byWorkTree.get(workTree) ?? new Map<string, string>();
    byWorkTree.set(workTree, group.set(relative(workTree, file).replaceAll(sep, "/"), path));
  }
  for (const [cwd, group] of byWorkTree) {
    // A repository further up that ignores the whole workspace, such as a home folder's, is not this project's.
    const workspace = cwd.length < origin.length ? [relative(cwd, origin).replaceAll(sep, "/")] : [];
    const matched = (await listIgnoredFiles({ ...git, cwd }, [...workspace, ...group.keys()])) ?? [];
    if (matched[0] !== workspace[0]) for (const inside of matched) ignored.add(group.get(inside) ?? inside);
  }
  return ignored;
}
