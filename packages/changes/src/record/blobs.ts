import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf, type Version } from "./version.js";

/** A journal's saved contents, each in a file named by its SHA-256. */
export class Blobs {
  readonly #folder: string;
  readonly #derived = new Map<string, Buffer>();
  #created = false;

  constructor(journalFolder: string) {
    this.#folder = join(journalFolder, "blobs");
  }

  /** Needs no atomic write: the log names a blob only once it is whole, and a torn one has the wrong size. */
  save(bytes: Buffer, hash = hashOf(bytes)): void {
    if (this.#sizeOf(hash) === bytes.length) return;
    if (!this.#created) mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.#created = true;
    writeFileSync(join(this.#folder, hash), bytes, { mode: 0o600 });
  }

  /** Holds, in memory only, a content that can be worked out again from saved ones. */
  derive(bytes: Buffer): string {
    const hash = hashOf(bytes);
    this.#derived.set(hash, bytes);
    return hash;
  }

  /** Undefined when the content was not saved, is damaged or is larger than `maxBytes`. */
  read(hash: string, maxBytes = Number.POSITIVE_INFINITY): Buffer | undefined {
    const derived = this.#derived.get(hash);
    if (derived) return derived;
    const size = this.#sizeOf(hash);
    if (size === undefined || size > maxBytes) return undefined;
    const bytes = readFileSync(join(this.#folder, hash));
    return hashOf(bytes) === hash ? bytes : undefined;
  }

  canRestore(version: Version): boolean {
    if (version?.type !== "file") return version?.type !== "unread";
    return this.#derived.has(version.hash) || this.#sizeOf(version.hash) !== undefined;
  }

  keepOnly(versions: readonly Version[]): void {
    if (!statSync(this.#folder, { throwIfNoEntry: false })) return;
    const kept = new Set(versions.map((version) => version?.type === "file" && version.hash));
    for (const name of readdirSync(this.#folder)) if (!kept.has(name)) rmSync(join(this.#folder, name));
  }

  #sizeOf(hash: string): number | undefined {
    return statSync(join(this.#folder, hash), { throwIfNoEntry: false })?.size;
  }
}
