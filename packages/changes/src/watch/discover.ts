import { type Dirent, readdirSync } from "node:fs";
import { forEachPaced, hasGitEntry, isSystemError } from "@understudy/base";
import { childOf, type Disk, parentOf } from "../disk.js";
import type { Candidate } from "../git/index.js";
import { CHANGE_LIMITS } from "../limits.js";
import {
  CACHE_MARKER,
  isDatabase,
  isOutputFile,
  isOutputFolder,
  isPackageFolder,
  VIRTUAL_ENV_MARKER,
} from "./build-output.js";
import type { Repositories } from "./repositories.js";
import { settledStamp, stampOf } from "./stamp.js";
import type { Site, TreeState, WatchedFolder } from "./state.js";

export interface Discovered {
  files: { path: string; ignored: boolean }[];
  folders: string[];
}

interface Entry extends Candidate {
  name: string;
}

/** Finds what is new since the last scan. It reads only folders that changed, and asks git only about untracked names. */
export class Discovery {
  readonly #found: Discovered = { files: [], folders: [] };

  constructor(
    private readonly site: Site,
    private readonly state: TreeState,
    private readonly repositories: Repositories,
    private readonly disk: Disk,
  ) {}

  /** `openRepositories` is for the first scan: a repository made later is watched as plain files. */
  async run(openRepositories: boolean): Promise<Discovered> {
    let level = this.#changedFolders();
    while (level.length > 0) {
      const untracked: Entry[] = [];
      // Tracked folders join the level as it is read, so that git is asked once for all of them.
      await forEachPaced(level, (folder) => this.#read(folder, level, untracked));
      level = await this.#classify(untracked);
      if (openRepositories) await this.#openRepositoriesIn(level);
    }
    return this.#found;
  }

  #changedFolders(): string[] {
    const changed: string[] = [];
    for (const [path, folder] of this.state.folders) {
      const stats = this.disk.stat(path);
      if (!stats?.isDirectory()) this.state.folders.delete(path);
      else if (!folder.closed && folder.stamp !== stampOf(stats)) changed.push(path);
    }
    return changed;
  }

  #read(path: string, level: string[], untracked: Entry[]): void {
    const { files, folders, passedOver } = this.state;
    const folder = folders.get(path);
    if (!folder) return;
    const entries = this.#list(path, folder);
    if (this.#isMadeByTool(path, entries)) {
      folder.closed = true;
      return;
    }
    const isCrowded = folder.ignored && entries.length > CHANGE_LIMITS.ignoredFolderEntries;
    if (isCrowded) folder.closed = true;
    for (const entry of entries) {
      const child = childOf(path, entry.name);
      const isFolder = entry.isDirectory();
      if (isFolder ? folders.has(child) : this.repositories.ids.has(child) || files.has(child)) continue;
      if (passedOver.has(child) || (isCrowded && !isDatabase(child))) continue;
      if (isFolder && this.repositories.trackedFolders.has(child)) level.push(this.#addFolder(child, false));
      else if (this.#isForeign(entry.name)) passedOver.add(child);
      else if (isFolder || entry.isFile() || entry.isSymbolicLink()) {
        untracked.push({ path: child, name: entry.name, isFolder });
      }
    }
  }

  #list(path: string, folder: WatchedFolder): Dirent[] {
    folder.stamp = settledStamp(this.disk.stat(path));
    try {
      return readdirSync(this.disk.locate(path), { withFileTypes: true });
    } catch (error) {
      if (!isSystemError(error)) throw error;
      folder.closed = error.code !== "ENOENT";
      return [];
    }
  }

  #isMadeByTool(path: string, entries: readonly Dirent[]): boolean {
    if (path === "" || this.repositories.trackedFolders.has(path)) return false;
    return entries.some(({ name }) => name === VIRTUAL_ENV_MARKER || name === CACHE_MARKER);
  }

  #isForeign(name: string): boolean {
    return this.site.paths.isVcsInternal(name) || isPackageFolder(name, this.site.paths);
  }

  /** Returns the folders to read next. */
  async #classify(entries: readonly Entry[]): Promise<string[]> {
    const { folders, passedOver, saved } = this.state;
    const inIgnoredFolder = (entry: Entry) => folders.get(parentOf(entry.path))?.ignored === true;
    const matched = await this.repositories.ignoredAmong(entries.filter((entry) => !inIgnoredFolder(entry)));
    const next: string[] = [];
    for (const entry of entries) {
      const { path, name, isFolder } = entry;
      const ignored = matched.has(path) || inIgnoredFolder(entry);
      const isOutput = isFolder ? isOutputFolder(name, ignored) : isOutputFile(name, ignored);
      const isOverLimit = () => saved.ignoredFiles++ >= CHANGE_LIMITS.ignoredFiles && !isDatabase(path);
      if (isOutput || (ignored && isOverLimit())) passedOver.add(path);
      else if (isFolder) next.push(this.#addFolder(path, ignored));
      else this.#found.files.push({ path, ignored });
    }
    return next;
  }

  async #openRepositoriesIn(folders: readonly string[]): Promise<void> {
    for (const folder of folders) {
      if (this.state.folders.get(folder)?.ignored || !hasGitEntry(`${this.site.origin}/${folder}`)) continue;
      for (const path of await this.repositories.open(folder)) this.#found.files.push({ path, ignored: false });
    }
  }

  #addFolder(path: string, ignored: boolean): string {
    this.state.folders.set(path, { stamp: undefined, ignored });
    this.#found.folders.push(path);
    return path;
  }
}
