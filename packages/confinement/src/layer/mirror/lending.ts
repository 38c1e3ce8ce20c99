import { nameOf, parentOf } from "../../project/project.js";
import type { Snapshot } from "./snapshot.js";
import type { CopyLimits, MirrorSpec } from "./spec.js";
import { isFolder, type Stamp, sizeOf } from "./stamp.js";

const PACKAGE_LISTS = ["node_modules", "site-packages"];
/** Tools write there, and can make them again. */
const CACHE_NAME = /^(?:\.cache|\.vite(?:-temp|st)?|\.tmp|\.astro|\.next|\.nuxt|\.turbo|\.gradle|\.parcel-cache)$/;
const BUILD_SIGNS = ["CACHEDIR.TAG", "CMakeCache.txt", "build.ninja"];
const MAX_LARGE = 100;

/** What the mirror has for an entry of the project. */
export type Treatment = "copied" | "lent" | "omitted";

/** A folder whose build tool will make again whatever is missing. */
export const isBuildFolder = (path: string, project: Pick<Snapshot, "get">): boolean =>
  !project.get(`${path}/pyvenv.cfg`) && BUILD_SIGNS.some((sign) => project.get(`${path}/${sign}`));

/** An ignored file or folder that is too large to copy, and what becomes of it. */
export type Large = [path: string, treatment: "lent" | "omitted"];

export interface Weighing {
  project: Snapshot;
  limits: CopyLimits;
  spec: MirrorSpec;
  /** Whether the disk has room for a copy of this entry, beside those that were asked about before. */
  reserveRoom(path: string, bytes: number): boolean;
}

/** The largest ignored entries, until the rest is within the limits. */
export function chooseLarge(ignored: readonly string[], { project, limits, spec, reserveRoom }: Weighing): Large[] {
  const candidates = ignored
    .flatMap((path) => {
      // Launchers and path files must be relocated, so of a virtual environment only the packages can be lent.
      if (!project.get(`${path}/pyvenv.cfg`)) return path;
      return project.below(path).find((inner) => nameOf(inner) === "site-packages") ?? [];
    })
    // Unconfined commands are lent nothing, and no test runs without its packages.
    .filter((path) => spec.closesOriginal || !spec.isDependency(path))
    // A mount would be read-only as a whole, and tools keep their caches in it.
    .filter((path) => !spec.mounts || nameOf(path) !== "node_modules")
    .map((path) => {
      const entries = [path, ...project.below(path)];
      const bytes = entries.reduce((sum, entry) => sum + sizeOf(project.get(entry) ?? "d 0 0"), 0);
      return { path, size: bytes, bytes: bytes / limits.bytes, entries: entries.length / limits.entries };
    });
  const large: Large[] = [];
  for (const measure of ["bytes", "entries"] as const) {
    // Installed packages go last, since some tools refuse packages that are links.
    const rank = (each: (typeof candidates)[number]) =>
      PACKAGE_LISTS.includes(nameOf(each.path)) && each[measure] <= 1 ? each[measure] / 10 : each[measure];
    candidates.sort((a, b) => rank(a) - rank(b));
    let total = candidates.reduce((sum, each) => sum + each[measure], 0);
    while (total > 1 && large.length < MAX_LARGE) {
      const largest = candidates.pop();
      if (!largest) break;
      total -= largest[measure];
      const { path, size } = largest;
      if (CACHE_NAME.test(nameOf(path)) || isBuildFolder(path, project)) large.push([path, "omitted"]);
      else if (spec.closesOriginal) large.push([path, "lent"]);
      // Unconfined, a command could write through the link to a lent entry.
      else if (!reserveRoom(path, size)) large.push([path, "omitted"]);
    }
  }
  return large;
}

/** `inner` is the large entry itself, or lies in it. */
export function treatmentWithin(large: string, inner: string, stamp: Stamp, spec: MirrorSpec): Treatment {
  if (spec.mounts || !PACKAGE_LISTS.includes(nameOf(large))) return "lent";
  // Links to the project's own packages, launchers and path files must lead into the mirror.
  if (inner === large || !isFolder(stamp)) return "copied";
  if (CACHE_NAME.test(nameOf(inner))) return "omitted";
  return parentOf(inner) === large && /^(?:@|\.bin$)/.test(nameOf(inner)) ? "copied" : "lent";
}
