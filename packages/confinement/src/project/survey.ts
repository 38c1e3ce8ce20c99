import { type Dirent, existsSync, readdirSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { entryAt, hasSettled, ifReachable, statOf } from "@understudy/base";
import { secretNameFilter } from "@understudy/policy";
import { childOf, type Project } from "./project.js";

/** Something that a command may not treat as an ordinary file. */
export interface Finding {
  kind: "secret" | "socket" | "repository" | "packages";
  /** From the project's top. */
  path: string;
  isFolder: boolean;
  isLink: boolean;
}

export interface Listing {
  stats: Stats;
  /** False while a further change could still fall within the same tick of the disk's clock. */
  isSettled: boolean;
  names: string[];
  hasVirtualEnvironment: boolean;
  findings: Finding[];
  folders: string[];
}

/** The project at one moment, less what is in installed packages, secret folders and version-control data. */
export interface Survey {
  /** By path from the top. */
  listings: ReadonlyMap<string, Listing>;
  findings: Finding[];
}

const FOLDERS_PER_TURN = 500;

/**
 * Walks the project, ignored files included. A folder is listed again only when it has changed, so every survey after
 * the first costs one `lstat` a folder.
 */
export function createSurveyor(project: Project): () => Promise<Survey> {
  const mayBeSecret = secretNameFilter(project.secretGlobs);
  let known = new Map<string, Listing>();

  function list(folder: string, stats: Stats): Listing {
    const listing: Listing = {
      stats,
      isSettled: hasSettled(stats),
      names: [],
      hasVirtualEnvironment: false,
      findings: [],
      folders: [],
    };
    // Through `.`, so that a folder which can be listed but not entered fails too.
    const entries = ifReachable(() => readdirSync(`${project.top}/${folder}/.`, { withFileTypes: true }));
    // A command could open it up, and nobody knows what it holds.
    if (!entries) listing.findings.push({ kind: "secret", path: folder, isFolder: true, isLink: false });
    const isAnyFileSecret = project.isSecretFile(childOf(folder, "any"));
    for (const entry of entries ?? []) {
      listing.names.push(entry.name);
      listing.hasVirtualEnvironment ||= entry.name === "pyvenv.cfg";
      if (entry.isFile() && !isAnyFileSecret && !mayBeSecret.test(entry.name)) continue;
      const path = childOf(folder, entry.name);
      const kind = classify(entry, path);
      if (kind) listing.findings.push({ kind, path, isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() });
      else if (entry.isDirectory()) listing.folders.push(path);
    }
    return listing;
  }

  function classify(entry: Dirent, path: string): Finding["kind"] | undefined {
    if (entry.isSocket()) return "socket";
    if (!entry.isDirectory() && !entry.isSymbolicLink()) return project.isSecretFile(path) ? "secret" : undefined;
    const isSecret =
      entry.isSymbolicLink() && statOf(`${project.top}/${path}`)?.isFile()
        ? project.isSecretFile(path)
        : project.isSecret(path);
    // A virtual environment is sometimes called `.env`, and a source package `venv`.
    const needsSign = isSecret || entry.name === "venv";
    if (needsSign ? existsSync(`${project.top}/${path}/pyvenv.cfg`) : project.isDependency(path)) return "packages";
    if (isSecret) return "secret";
    return entry.isDirectory() && project.isVcsInternal(path) ? "repository" : undefined;
  }

  return async () => {
    const listings = new Map<string, Listing>();
    const pending = [""];
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      const stats = entryAt(`${project.top}/${folder}`);
      if (!stats?.isDirectory()) continue;
      const before = known.get(folder);
      const isSame = before?.isSettled && before.stats.ino === stats.ino && before.stats.ctimeMs === stats.ctimeMs;
      const listing = isSame ? before : list(folder, stats);
      listings.set(folder, listing);
      for (const inner of listing.folders) pending.push(inner);
      if (listings.size % FOLDERS_PER_TURN === 0) await setImmediate();
    }
    known = listings;
    return { listings, findings: [...listings.values()].flatMap((listing) => listing.findings) };
  };
}
