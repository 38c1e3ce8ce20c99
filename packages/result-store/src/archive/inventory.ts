import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { DISCARDED_PREFIX, isSystemError, measureEntry, removeEntry } from "@understudy/base";
import pLimit from "p-limit";
import { isResultId, readMeta } from "./meta.js";

/** Names a result that is being written. Writers hold the lock, so one that another holder finds is abandoned. */
export const STAGING_PREFIX = ".tmp-new-";

/** Other programs that write this format do not share our lock, so their working files must be old before they go. */
const FOREIGN_WORKING_FILE = /^\.(?:tmp-|owner-|archive\.(?:lock|recovery)$)/;
const FOREIGN_GRACE_MS = 60_000;
const PARALLEL_READS = 32;

export type Stock = { id: string; bytes: number; createdMs: number; expiresMs: number; labels: string[] };

/** Undefined where the disk refuses. For a look ahead, which leaves the reporting to the write that follows. */
export const ifReadable = <Value>(reading: Promise<Value>) =>
  reading.catch((error: unknown) => {
    if (!isSystemError(error)) throw error;
    return undefined;
  });

/**
 * What a folder holds. A published result never changes, so each is measured once;
 * after that, taking stock costs one listing of the folder.
 */
export class Inventory {
  readonly #known = new Map<string, Stock & { seenIn: number }>();
  readonly #inTurn = pLimit(1);
  #round = 0;

  constructor(
    private readonly folder: string,
    private readonly ttlMs: number,
  ) {}

  /** Measures the results not seen before. Needs no lock, so the first and slow time keeps nobody waiting. */
  #learn(names: string[]): Promise<void> {
    return this.#inTurn(() => this.#measureUnknown(names));
  }

  /** The results that have not expired. Changes nothing. */
  async live(): Promise<Stock[]> {
    const names = await readdir(this.folder);
    await this.#learn(names);
    const now = Date.now();
    return names.flatMap((name) => this.#known.get(name) ?? []).filter(({ expiresMs }) => expiresMs > now);
  }

  async #measureUnknown(names: string[]): Promise<void> {
    const unknown = names.filter((name) => !this.#known.has(name) && isResultId(name));
    for (let start = 0; start < unknown.length; start += PARALLEL_READS) {
      await Promise.all(unknown.slice(start, start + PARALLEL_READS).map((id) => this.#measure(id)));
    }
  }

  /** Removes what has expired or was abandoned, and returns the bytes still in use. The caller holds the lock. */
  async sweep(ownStaging?: string): Promise<number> {
    const names = await readdir(this.folder);
    await this.#learn(names);
    const round = ++this.#round;
    const now = Date.now();
    let used = 0;
    for (const name of names) {
      const known = this.#known.get(name);
      if (known && known.expiresMs > now) {
        known.seenIn = round;
        used += known.bytes;
      } else if (known || (name !== ownStaging && (await this.#isAbandoned(name)))) {
        await removeEntry(this.folder, name);
        // A writer that lost the lock without knowing may have published meanwhile; the next listing shows it.
        if (name.startsWith(STAGING_PREFIX)) return this.sweep(ownStaging);
      }
    }
    for (const [id, { seenIn }] of this.#known) if (seenIn !== round) this.#known.delete(id);
    return used;
  }

  async #isAbandoned(name: string): Promise<boolean> {
    if (name.startsWith(STAGING_PREFIX) || name.startsWith(DISCARDED_PREFIX)) return true;
    const size = FOREIGN_WORKING_FILE.test(name) ? await measureEntry(join(this.folder, name)) : undefined;
    return size !== undefined && Date.now() - size.modifiedMs > FOREIGN_GRACE_MS;
  }

  async #measure(id: string): Promise<void> {
    const [size, meta] = await Promise.all([measureEntry(join(this.folder, id)), readMeta(this.folder, id)]);
    if (!size) return;
    // A result whose metadata cannot be read is kept as long as a sound one would be.
    const expiresMs = meta ? Date.parse(meta.expires_at) : size.modifiedMs + this.ttlMs;
    const createdMs = meta ? Date.parse(meta.created_at) : size.modifiedMs;
    this.#known.set(id, { id, bytes: size.bytes, createdMs, expiresMs, labels: meta?.labels ?? [], seenIn: 0 });
  }
}
