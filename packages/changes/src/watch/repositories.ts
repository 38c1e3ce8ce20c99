import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Git, hasGitEntry, workTreeOf } from "@understudy/base";
import { childOf, Disk, parentOf } from "../disk.js";
import {
  type Candidate,
  createShadow,
  freezeIndex,
  listConverted,
  listStale,
  listTracked,
  matchIgnoreRules,
  throughFrozen,
  throughShadow,
} from "../git/index.js";
import type { Repository, Site } from "./state.js";

/** Below these, reading every tracked file is as quick as asking git, and knows each mode and line ending. */
const READ_ALL = { files: 400, bytes: 16 * 1024 * 1024, indexBytes: 40_000 };

/** The repositories in a workspace: the one that holds it, submodules and nested clones. */
export class Repositories {
  /** Object ids of all tracked files, by workspace path. */
  ids = new Map<string, string>();
  readonly trackedFolders = new Set<string>();

  constructor(
    private readonly site: Site,
    readonly all: Repository[],
  ) {}

  /** Adds the repository at `folder`, if there is one. Returns the tracked files to watch one by one. */
  async open(folder: string): Promise<string[]> {
    const git = this.gitFor({ folder });
    const isTop = git !== undefined && hasGitEntry(git.cwd);
    const inRepository = git !== undefined && (isTop || (folder === "" && workTreeOf(git.cwd) !== undefined));
    const early = inRepository && looksLarge(git.cwd) ? this.#freeze(git) : undefined;
    const [tracked] = await Promise.all([inRepository ? listTracked(git) : undefined, early]);
    // A repository further up that tracks nothing here, such as a home folder's, is not this project's.
    if (!git || !tracked || (!isTop && tracked.ids.size === 0)) {
      if (folder === "") this.#openPlain();
      return [];
    }
    this.#remember(folder, tracked.ids);
    const inWorkspace = (paths: Iterable<string>) => Array.from(paths, (path) => childOf(folder, path));
    const isLarge =
      tracked.ids.size > READ_ALL.files || this.#bytesOf(inWorkspace(tracked.ids.keys())) > READ_ALL.bytes;
    const vouched = isLarge ? await (early ?? this.#freeze(git)) : undefined;
    this.all.push(vouched ? { folder, frozen: vouched.frozen } : { folder });
    return inWorkspace(vouched ? [...tracked.unfollowed, ...vouched.except] : tracked.ids.keys());
  }

  /** After a restart: tracked files are either watched or in a frozen index. */
  async reopen(): Promise<void> {
    for (const repository of this.all) {
      const frozen = this.frozenGitFor(repository);
      const tracked = frozen && (await listTracked(frozen));
      if (tracked) this.#remember(repository.folder, tracked.ids);
    }
  }

  gitFor({ folder, plain }: Repository): Git | undefined {
    const { git, origin, scratch } = this.site;
    if (!git) return undefined;
    const there = { ...git, cwd: join(origin, folder) };
    return plain ? throughShadow(there, join(scratch, "plain"), origin) : there;
  }

  frozenGitFor(repository: Repository): Git | undefined {
    const git = this.gitFor(repository);
    return git && repository.frozen && throughFrozen(git, repository.frozen);
  }

  /** Groups items by their innermost repository, each with its path inside it. */
  group<Item extends { path: string }>(items: readonly Item[]): Map<Repository, Map<string, Item>> {
    const byFolder = new Map(this.all.map((repository) => [repository.folder, repository]));
    const groups = new Map<Repository, Map<string, Item>>();
    for (const item of items) {
      let folder = parentOf(item.path);
      while (folder !== "" && !byFolder.has(folder)) folder = parentOf(folder);
      const repository = byFolder.get(folder);
      if (!repository) continue;
      const group = groups.get(repository) ?? new Map<string, Item>();
      groups.set(repository, group.set(item.path.slice(folder === "" ? 0 : folder.length + 1), item));
    }
    return groups;
  }

  async ignoredAmong(candidates: readonly Candidate[]): Promise<Set<string>> {
    const ignored = new Set<string>();
    for (const [repository, group] of this.group(candidates)) {
      const git = this.gitFor(repository);
      const inside = Array.from(group, ([path, { isFolder }]) => ({ path, isFolder }));
      for (const path of git ? await matchIgnoreRules(git, inside) : []) ignored.add(childOf(repository.folder, path));
    }
    return ignored;
  }

  #openPlain(): void {
    if (!this.site.git || !existsSync(join(this.site.origin, ".gitignore"))) return;
    createShadow(join(this.site.scratch, "plain"));
    this.all.push({ folder: "", plain: true });
  }

  async #freeze(git: Git) {
    // An index describes the files of its own tree, not those of a copy.
    if (this.site.origin !== this.site.root) return undefined;
    const frozen = await freezeIndex(git, join(this.site.scratch, `index-${this.all.length}`));
    if (!frozen) return undefined;
    const [stale, converted] = await Promise.all([listStale(throughFrozen(git, frozen)), listConverted(git)]);
    return stale && converted && { frozen, except: [...stale.keys(), ...converted] };
  }

  #remember(folder: string, ids: Map<string, string>): void {
    if (folder === "" && this.ids.size === 0) this.ids = ids;
    else for (const [path, id] of ids) this.ids.set(childOf(folder, path), id);
    let previous = "\0";
    for (const path of ids.keys()) {
      // The paths are sorted, so most are in the folder of the one before.
      if (path.startsWith(previous) && !path.includes("/", previous.length)) continue;
      previous = path.slice(0, path.lastIndexOf("/") + 1);
      let parent = parentOf(childOf(folder, path));
      for (; parent !== "" && !this.trackedFolders.has(parent); parent = parentOf(parent))
        this.trackedFolders.add(parent);
    }
  }

  #bytesOf(paths: readonly string[]): number {
    const disk = new Disk(this.site.root);
    return paths.reduce((sum, path) => sum + (disk.stat(path)?.size ?? 0), 0);
  }
}

/** Lets the slow calls for a large repository start before its size is known for sure. */
function looksLarge(folder: string): boolean {
  const index = join(folder, ".git", "index");
  return existsSync(index) && statSync(index).size > READ_ALL.indexBytes;
}
