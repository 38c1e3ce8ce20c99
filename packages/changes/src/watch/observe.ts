import { type Disk, NEVER_READ } from "../disk.js";
import { isBlob } from "../git/index.js";
import { CHANGE_LIMITS } from "../limits.js";
import type { Blobs } from "../record/blobs.js";
import { sameVersion } from "../record/version.js";
import type { Pack } from "./pack.js";
import type { Repositories } from "./repositories.js";
import { settledStamp, stampOf } from "./stamp.js";
import type { Site, TreeState, WatchedFile } from "./state.js";

/** Reads files for one scan, and saves ahead of the next command what git could not give back. */
export class Observer {
  #written = 0;

  /** With `blobs`, the scan follows a command, and the new contents go into the record. */
  constructor(
    private readonly site: Site,
    private readonly state: TreeState,
    private readonly repositories: Repositories,
    private readonly pack: Pack,
    private readonly disk: Disk,
    private readonly blobs: Blobs | undefined,
  ) {}

  observe(path: string, ignored: boolean): WatchedFile {
    const known = this.state.files.get(path);
    const stats = this.disk.stat(path);
    if (known?.stamp === stampOf(stats)) return known;
    const size = stats?.size ?? 0;
    // Read by the same rule as last time, or a file that was only touched would look changed.
    const wasUnread = known?.version?.type === "unread" && this.disk.read(path, NEVER_READ, stats).version;
    if (known && wasUnread && sameVersion(known.version, wasUnread)) return known;
    const stamp = settledStamp(stats);
    const { version, bytes } = this.disk.read(path, this.#readLimit(path, ignored, known), stats);
    if (known && sameVersion(known.version, version)) return { ...known, stamp };
    const file: WatchedFile = { stamp, version, ignored, size: bytes?.length ?? size };
    if (!bytes || version?.type !== "file") return file;
    this.#written += bytes.length;
    if (this.#written <= CHANGE_LIMITS.writtenBytes) this.blobs?.save(bytes, version.hash);
    const id = this.repositories.ids.get(path);
    const source = id !== undefined && isBlob(id, bytes) ? id : this.#save(bytes, ignored);
    return source === undefined ? file : { ...file, source };
  }

  #readLimit(path: string, ignored: boolean, known: WatchedFile | undefined): number {
    if (this.site.paths.isSecret(path)) return NEVER_READ;
    if (this.blobs || known?.version?.type === "file") return CHANGE_LIMITS.fileBytes;
    return this.#room(ignored);
  }

  #room(ignored: boolean): number {
    const { saved } = this.state;
    return ignored
      ? Math.min(CHANGE_LIMITS.ignoredFileBytes, CHANGE_LIMITS.ignoredBytes - saved.ignoredBytes)
      : Math.min(CHANGE_LIMITS.savedFileBytes, CHANGE_LIMITS.savedBytes - saved.bytes);
  }

  #save(bytes: Buffer, ignored: boolean): number | undefined {
    if (bytes.length > this.#room(ignored)) return undefined;
    this.state.saved[ignored ? "ignoredBytes" : "bytes"] += bytes.length;
    return this.pack.add(bytes);
  }
}
