import { type Dirent, existsSync, readdirSync } from "node:fs";
import { sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { entryAt, hasSettled, ifReachable, isWithin } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";
import type { Entry } from "../backends/confinement.js";

/** Something that a command may not treat as an ordinary file. */
export interface Finding extends Entry {
  kind: "secret" | "socket" | "protected" | "packages";
  isLink: boolean;
}

interface Listing {
  /** Absent while a further change could still fall within the same tick of the disk's clock. */
  version?: string;
  findings: Finding[];
  folders: string[];
}

const FOLDERS_PER_TURN = 500;
const VENV_PROGRAMS = ["bin", "Scripts"];

/**
 * Walks `top`, which is the root or the project around it, ignored files included. A folder is listed again only when
 * it has changed, so every survey after the first costs one `lstat` a folder.
 */
export function createSurvey(root: string, top: string, paths: PathPolicy): () => Promise<Finding[]> {
  const mayMatter = nameFilter([...paths.secretGlobs, ...paths.protectedNames, ...paths.vcsFolders]);
  const lastNames = [...new Set(paths.protectedNames.flatMap((name) => name.split("/").slice(1)))];
  let known = new Map<string, Listing>();

  function list(folder: string): Listing {
    const listing: Listing = { findings: [], folders: [] };
    // Through `.`, so that a folder which can be listed but not entered fails too.
    const entries = ifReachable(() => readdirSync(`${folder}${sep}.`, { withFileTypes: true }));
    // A command could open it up, and nobody knows what it holds.
    if (!entries) return { ...listing, findings: [{ kind: "secret", path: folder, isFolder: true, isLink: false }] };
    const inRoot = isWithin(folder, root);
    const base = folder.slice((inRoot ? root : top).length + 1).replaceAll(sep, "/");
    const inProtected = base !== "" && paths.isProtected(base);
    for (const entry of entries) {
      if (entry.isFile() && !mayMatter.test(entry.name)) continue;
      const path = folder + sep + entry.name;
      const kinds = isWithin(root, path) ? [] : classify(entry, base ? `${base}/${entry.name}` : entry.name, path);
      for (const kind of kinds) {
        if (kind === "protected" && inProtected) continue;
        listing.findings.push({ kind, path, isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() });
      }
      const isClosed = kinds.includes("secret") || kinds.includes("packages") || paths.isVcsInternal(entry.name);
      if (!entry.isDirectory() || isClosed) continue;
      listing.folders.push(path);
      // A virtual environment can have any name. It is still searched, since a command could have planted the sign.
      if (VENV_PROGRAMS.includes(entry.name) && !isWithin(root, path) && existsSync(`${folder}${sep}pyvenv.cfg`)) {
        listing.findings.push({ kind: "packages", path, isFolder: true, isLink: false });
      }
    }
    return listing;
  }

  function classify(entry: Dirent, name: string, path: string): Finding["kind"][] {
    if (entry.isSocket()) return ["socket"];
    const isSecret = paths.isSecret(name);
    // A virtual environment is sometimes called `.env`, and a source package `venv`.
    const needsSign = isSecret || entry.name === "venv";
    if (entry.isDirectory() && (needsSign ? existsSync(`${path}${sep}pyvenv.cfg`) : paths.isDependency(name))) {
      return ["packages"];
    }
    // A link called `.github` gives whatever it leads to a protected name.
    const standsForParent = entry.isSymbolicLink() && lastNames.some((last) => paths.isProtected(`${name}/${last}`));
    const isProtected = paths.isVcsInternal(name) || paths.isProtected(name) || standsForParent;
    return [...(isSecret ? (["secret"] as const) : []), ...(isProtected ? (["protected"] as const) : [])];
  }

  return async () => {
    const current = new Map<string, Listing>();
    const pending = [top];
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      const stats = entryAt(folder);
      if (!stats?.isDirectory()) continue;
      const version = `${stats.ino} ${stats.ctimeMs}`;
      const isSettled = hasSettled(stats);
      const before = known.get(folder);
      const listing =
        before?.version === version ? before : { ...list(folder), version: isSettled ? version : undefined };
      current.set(folder, listing);
      for (const inner of listing.folders) pending.push(inner);
      if (current.size % FOLDERS_PER_TURN === 0) await setImmediate();
    }
    known = current;
    return [...current.values()].flatMap((listing) => listing.findings);
  };
}

/** Passes every file name that one of the globs could match, and few others: the policy is too slow to ask about all. */
function nameFilter(globs: readonly string[]): RegExp {
  const lastNames = globs.map((glob) => glob.replace(/(?:\/\*\*)+$/, "").replace(/^.*\//, ""));
  const shapes = [...new Set(lastNames)].map((name) =>
    name
      .replace(/\[.*\]/, "*")
      .replace(/[^\w*?]/g, "\\$&")
      .replaceAll("?", ".")
      .replace(/\*+/g, ".*"),
  );
  // Unanchored, a leading wildcard costs one scan for all such shapes, not one each.
  const endings = shapes.filter((shape) => shape.startsWith(".*")).map((shape) => shape.slice(2));
  const wholes = shapes.filter((shape) => !shape.startsWith(".*"));
  // The policy folds unusual spellings, so those always pass.
  return new RegExp(`(?:${[`^(?:${wholes.join("|")})`, ...endings].join("|")})$|[^\\w@+.-]|\\.$`, "i");
}
