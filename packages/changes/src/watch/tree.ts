import { forEachPaced } from "@understudy/base";
import { childOf, type Disk, openDisk } from "../disk.js";
import { listStale } from "../git/index.js";
import { CHANGE_LIMITS } from "../limits.js";
import type { Blobs } from "../record/blobs.js";
import { RecordFault, type Step } from "../record/log.js";
import { sameVersion, type Version } from "../record/version.js";
import { isDatabase } from "./build-output.js";
import { type Discovered, Discovery } from "./discover.js";
import { Observer } from "./observe.js";
import { fetchChecked, rebuildVouched, type Unvouched } from "./old-bytes.js";
import { Pack } from "./pack.js";
import { Repositories } from "./repositories.js";
import { loadState, type Site, type StoredTreeState, storeState, type TreeState, type WatchedFile } from "./state.js";

export type Difference = Omit<Step, "by">;

export interface Scan {
  differences: Difference[];
  createdFolders: string[];
}

const LOST: Version = { type: "unread", stamp: "unknown" };

/** Knows a workspace well enough to say what changed since it last looked, and what was there before. */
export class Tree {
  readonly repositories: Repositories;
  readonly #site: Site;
  readonly #state: TreeState;
  readonly #pack: Pack;

  /** Call `survey` next, or `repositories.reopen` when given a stored state. */
  constructor(site: Site, stored?: StoredTreeState) {
    this.#site = site;
    this.#state = loadState(stored);
    this.#pack = new Pack(site.scratch);
    this.repositories = new Repositories(site, this.#state.repositories);
  }

  async survey(): Promise<void> {
    const disk = openDisk(this.#site.root);
    const tracked = await this.repositories.open("");
    this.#state.folders.set("", { stamp: undefined, ignored: false });
    const found = await new Discovery(this.#site, this.#state, this.repositories, disk).run(true);
    const observer = new Observer(this.#site, this.#state, this.repositories, this.#pack, disk, undefined);
    const files = [...tracked.map((path) => ({ path, ignored: false })), ...found.files];
    const sizes = new Map<string, number>();
    await forEachPaced(files, ({ path }) => sizes.set(path, disk.stat(path)?.size ?? 0));
    // Smallest first, so that a few large assets cannot use up the room for source files.
    files.sort((a, b) => (sizes.get(a.path) ?? 0) - (sizes.get(b.path) ?? 0));
    await forEachPaced(files, ({ path, ignored }) => {
      this.#state.files.set(path, observer.observe(path, ignored));
    });
  }

  /** With `blobs`, both sides of each difference are saved there. */
  async scan(blobs?: Blobs): Promise<Scan> {
    const disk = openDisk(this.#site.root);
    const { files } = this.#state;
    const discovery = new Discovery(this.#site, this.#state, this.repositories, disk);
    const [unvouched, found] = await Promise.all([this.#findUnvouched(), discovery.run(false)]);
    const created = this.#withoutRespellings(found.files, disk);
    const vouchedVersions = await this.#rebuild(unvouched, disk, blobs);
    const observer = new Observer(this.#site, this.#state, this.repositories, this.#pack, disk, blobs);
    const differences: Difference[] = [];
    const replaced: (WatchedFile & { path: string })[] = [];
    const candidates = [
      ...Array.from(files, ([path, { ignored }]) => ({ path, ignored })),
      ...unvouched.map(({ path }) => ({ path, ignored: false })),
      ...(blobs ? this.#withoutBuildOutput(created) : created),
    ];
    await forEachPaced(candidates, ({ path, ignored }) => {
      const known = files.get(path);
      const now = observer.observe(path, ignored);
      const before = known ? known.version : (vouchedVersions.get(path) ?? null);
      files.set(path, now);
      if (sameVersion(before, now.version)) return;
      differences.push({ path, before, after: now.version, ignored });
      if (known) replaced.push({ ...known, path });
    });
    if (blobs) await this.#keepOldBytes(replaced, blobs);
    return { differences, createdFolders: found.folders };
  }

  store(): StoredTreeState {
    return storeState(this.#state);
  }

  close(): void {
    this.#pack.close();
  }

  async #findUnvouched(): Promise<Unvouched[]> {
    const unvouched: Unvouched[] = [];
    for (const repository of this.repositories.all) {
      const frozen = this.repositories.frozenGitFor(repository);
      if (!frozen) continue;
      const stale = await listStale(frozen);
      if (!stale) {
        throw new RecordFault("git_failed", `Git can no longer read ${frozen.cwd}. Check it with "git status".`);
      }
      for (const [inside, entry] of stale) {
        const path = childOf(repository.folder, inside);
        if (this.repositories.ids.has(path) && !this.#state.files.has(path)) unvouched.push({ ...entry, path });
      }
    }
    return unvouched;
  }

  async #rebuild(unvouched: readonly Unvouched[], disk: Disk, blobs?: Blobs): Promise<Map<string, Version>> {
    const versions = new Map<string, Version>(unvouched.map(({ path }) => [path, LOST]));
    const readable = unvouched.filter(({ path }) => !this.#site.paths.isSecret(path));
    for await (const { path, version, bytes } of rebuildVouched(this.repositories, readable, disk)) {
      versions.set(path, version);
      if (version?.type === "file") blobs?.save(bytes, version.hash);
    }
    return versions;
  }

  /** Where case does not count, a file renamed from `a` to `A` still answers to `a`, and undo must not delete it as new. */
  #withoutRespellings(created: Discovered["files"], disk: Disk): Discovered["files"] {
    if (created.length === 0) return created;
    const byLowerCase = new Map(created.map(({ path }) => [path.toLowerCase(), path]));
    for (const known of [...this.#state.files.keys(), ...this.repositories.ids.keys()]) {
      const twin = byLowerCase.get(known.toLowerCase());
      if (twin !== undefined && disk.stat(twin)?.ino === disk.stat(known)?.ino) this.#state.passedOver.add(twin);
    }
    return created.filter(({ path }) => !this.#state.passedOver.has(path));
  }

  #withoutBuildOutput(created: Discovered["files"]): Discovered["files"] {
    const output = created.filter(({ path, ignored }) => ignored && !isDatabase(path));
    if (output.length <= CHANGE_LIMITS.createdIgnoredFiles) return created;
    for (const { path } of output) this.#state.passedOver.add(path);
    return created.filter(({ path }) => !this.#state.passedOver.has(path));
  }

  async #keepOldBytes(replaced: readonly (WatchedFile & { path: string })[], blobs: Blobs): Promise<void> {
    const inGit: { path: string; id: string; size: number }[] = [];
    await forEachPaced(replaced, ({ path, source, size, version }) => {
      if (source === undefined || blobs.canRestore(version)) return;
      if (typeof source === "string") inGit.push({ path, id: source, size });
      else blobs.save(this.#pack.read(source, size));
    });
    for await (const bytes of fetchChecked(this.repositories, inGit)) blobs.save(bytes);
  }
}
