import { readdirSync, type Stats } from "node:fs";
import { availableParallelism } from "node:os";
import { entryAt, forEachPaced, hasSettled, ifReachable } from "@understudy/base";
import { childOf, nameOf, parentOf } from "../../project/project.js";
import { closest } from "./ancestors.js";
import { findRecent } from "./recent.js";
import { digestOf } from "./scan.js";
import { shareOut } from "./shares.js";
import { isFolder, isLink, type Stamp, stampOf } from "./stamp.js";

/** Below this many entries, starting `find` costs more than it saves. */
const WORTH_A_SEARCH = 1500;
const MAX_SEARCHERS = 6;
const CLOCK_JUMP_MS = 20;

export interface SavedSnapshot {
  takenAt: number;
  /** Each folder, with its names and their stamps in turn, joined by `/`. */
  listings: [string, string][];
  digests: [string, string][];
}

export interface SnapshotSpec {
  root: string;
  marker: string;
  /** Folders with these names are recorded, and never entered. */
  skippedNames?: readonly string[];
  enters?(folder: string): boolean;
  /** Called before a folder is listed. */
  beforeListing?(folder: string): void;
  /** Whether a file can change twice within one tick of the disk's clock, with a look from us between. */
  isLive?: boolean;
}

/** The stamp of every entry in a tree, as last seen. Links are never followed. */
export interface Snapshot {
  get(path: string): Stamp | undefined;
  namesIn(folder: string): string[];
  isEmpty(folder: string): boolean;
  /** Every path that ends in this name. */
  named(name: string): string[];
  /** The folders that hold a name which is not UTF-8, and so is not recorded. Known after a thorough look. */
  withRawNames(): string[];
  /** Everything beneath a folder, each folder before what it holds. */
  below(folder: string): string[];
  /**
   * Looks again, and gives the former stamp of each path that differs. `unsearched` folders are looked at entry by
   * entry, as far as `enters` allows.
   */
  refresh(options?: { isThorough?: boolean; unsearched?: readonly string[] }): Promise<Map<string, Stamp | undefined>>;
  /** Records what we did to a path ourselves. */
  note(path: string): void;
  /** Whether the path is no longer as it was last seen. */
  hasChanged(path: string): boolean;
  /** Says that every change until now has been noted. */
  markCurrent(): void;
  save(): SavedSnapshot;
}

export function createSnapshot(spec: SnapshotSpec, saved?: SavedSnapshot): Snapshot {
  const { root, marker, skippedNames = [] } = spec;
  const listings = new Map(saved?.listings.map(([folder, text]) => [folder, parseListing(text)]));
  /** Of files that were seen so soon after a change that the next one could leave the stamp as it is. */
  const digests = new Map(saved?.digests);
  const withRawNames = new Set<string>();
  const clockOffset = () => Date.now() - performance.now();
  let takenAt = saved?.takenAt ?? 0;
  let offset = clockOffset();

  const get = (path: string) => listings.get(parentOf(path))?.get(nameOf(path));
  const namesIn = (folder: string) => [...(listings.get(folder)?.keys() ?? [])];
  const isRewritten = (path: string) => digests.has(path) && digests.get(path) !== digestOf(`${root}/${path}`);

  function below(top: string): string[] {
    const paths = namesIn(top).map((name) => childOf(top, name));
    for (const path of paths) for (const name of listings.get(path)?.keys() ?? []) paths.push(`${path}/${name}`);
    return paths;
  }

  function dropBelow(folder: string, changed?: Map<string, Stamp | undefined>): void {
    for (const [name, stamp] of listings.get(folder) ?? []) {
      changed?.set(`${folder}/${name}`, stamp);
      digests.delete(`${folder}/${name}`);
      dropBelow(`${folder}/${name}`, changed);
    }
    listings.delete(folder);
  }

  function noteDigest(path: string, stats: Stats): void {
    const digest = stats.isFile() && !hasSettled(stats) && digestOf(`${root}/${path}`);
    if (digest) digests.set(path, digest);
    else if (digests.size > 0) digests.delete(path);
  }

  /** Gives the folders inside it that must be listed too. */
  function list(folder: string, isDeep: boolean, changed: Map<string, Stamp | undefined>): string[] {
    spec.beforeListing?.(folder);
    const place = folder ? `${root}/${folder}` : root;
    const before = listings.get(folder);
    const listing = new Map<string, Stamp>();
    const inner: string[] = [];
    withRawNames.delete(folder);
    for (const name of ifReachable(() => readdirSync(place)) ?? []) {
      const stats = entryAt(`${place}/${name}`);
      if (!stats && name.includes("\ufffd")) withRawNames.add(folder);
      if (!stats) continue;
      const path = childOf(folder, name);
      const [stamp, former] = [stampOf(stats), before?.get(name)];
      listing.set(name, stamp);
      if (stamp !== former || (digests.size > 0 && isRewritten(path))) changed.set(path, former);
      if (spec.isLive) noteDigest(path, stats);
      if (stats.isDirectory() && !skippedNames.includes(name) && spec.enters?.(path) !== false) {
        if (isDeep || stamp !== former || !listings.has(path)) inner.push(path);
      } else if (isFolder(former)) dropBelow(path, changed);
    }
    for (const [name, former] of before ?? []) {
      if (listing.has(name)) continue;
      changed.set(childOf(folder, name), former);
      digests.delete(childOf(folder, name));
      dropBelow(childOf(folder, name), changed);
    }
    listings.set(folder, listing);
    return inner;
  }

  async function search(skippedPaths: readonly string[]) {
    let entries = 0;
    for (const listing of listings.values()) entries += listing.size;
    const wasClockSetBack = Date.now() < takenAt || clockOffset() < offset - CLOCK_JUMP_MS;
    if (entries < WORTH_A_SEARCH || wasClockSetBack) return undefined;
    const count = Math.min(availableParallelism(), MAX_SEARCHERS, Math.ceil(entries / WORTH_A_SEARCH));
    const { split, shares } = shareOut(listings, count, (folder) => !skippedPaths.includes(folder));
    const recent = await findRecent({ root, shares, marker, sinceMs: takenAt, skippedNames, skippedPaths });
    return recent && [...split, ...recent];
  }

  return {
    get,
    namesIn,
    below,
    withRawNames: () => [...withRawNames],
    isEmpty: (folder) => !listings.get(folder)?.size,
    named: (name) => [...listings].flatMap(([folder, listing]) => (listing.has(name) ? childOf(folder, name) : [])),
    async refresh({ isThorough = false, unsearched = [] } = {}) {
      const [startedAt, startOffset] = [Date.now(), clockOffset()];
      const recent = isThorough ? undefined : await search(unsearched);
      const changed = new Map<string, Stamp | undefined>();
      const deep = new Set(recent ? [] : [""]);
      const suspects = new Set([...(recent ?? []), ...unsearched].flatMap((path) => [parentOf(path), path]));
      await forEachPaced(recent ? [...suspects].sort() : [], (folder) => {
        if (!listings.has(folder) || deep.has(folder)) return;
        for (const inner of list(folder, unsearched.includes(folder), changed)) deep.add(inner);
      });
      await forEachPaced(deep, (folder) => {
        for (const inner of list(folder, true, changed)) deep.add(inner);
      });
      [takenAt, offset] = [startedAt, startOffset];
      return changed;
    },
    note(path) {
      const stats = entryAt(`${root}/${path}`);
      if (!stats?.isDirectory()) dropBelow(path);
      else if (!listings.has(path)) listings.set(path, new Map());
      const listing = listings.get(parentOf(path));
      if (stats) listing?.set(nameOf(path), stampOf(stats));
      else listing?.delete(nameOf(path));
    },
    hasChanged(given) {
      // Nothing lies under a link, wherever it leads.
      const path = closest(given, (at) => isLink(get(at))) ?? given;
      const stats = entryAt(`${root}/${path}`);
      return (stats && stampOf(stats)) !== get(path) || isRewritten(path);
    },
    markCurrent() {
      [takenAt, offset] = [Date.now(), clockOffset()];
    },
    save: () => ({
      takenAt,
      listings: [...listings].map(([folder, listing]) => [folder, printListing(listing)]),
      digests: [...digests],
    }),
  };
}

const printListing = (listing: Map<string, Stamp>): string =>
  Array.from(listing, ([name, stamp]) => `${name}/${stamp}`).join("/");

function parseListing(text: string): Map<string, Stamp> {
  const listing = new Map<string, Stamp>();
  const fields = text.split("/");
  for (let at = 1; at < fields.length; at += 2) listing.set(fields[at - 1] ?? "", fields[at] ?? "");
  return listing;
}
