import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "@understudy/base";
import type { NewContent } from "../tree/tree.js";
import { hashOf, type Version } from "../tree/version.js";

/** A journal's saved contents, each in a file named by its SHA-256. */
export class Blobs {
  readonly #folder: string;
  readonly #derived = new Map<string, Buffer>();

  constructor(journalFolder: string) {
    this.#folder = join(journalFolder, "blobs");
  }

  /** Needs no atomic write: the log names a blob only once it is whole, and a torn one is written again. */
  save(bytes: Buffer, hash: string): void {
    if (this.#stored(hash)?.equals(bytes)) return;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#folder, hash), bytes, { mode: 0o600 });
  }

  /** Holds, in memory only, a content that can be worked out again from saved ones. */
  derive(bytes: Buffer): string {
    const hash = hashOf(bytes);
    this.#derived.set(hash, bytes);
    return hash;
  }

  /** Undefined unless the version is a file whose content was saved and is whole. */
  read(version: Version): Buffer | undefined {
    if (version?.type !== "file") return undefined;
    const derived = this.#derived.get(version.hash);
    if (derived) return derived;
    const bytes = this.#stored(version.hash);
    return bytes && hashOf(bytes) === version.hash ? bytes : undefined;
  }

  /** What to write to bring a version back. Undefined when that cannot be done. */
  contentOf(version: Version): NewContent | null | undefined {
    if (version === null) return null;
    if (version.type === "link") return { link: version.target };
    const bytes = this.read(version);
    return bytes && version.type === "file" ? { bytes, mode: version.mode } : undefined;
  }

  canRestore(version: Version): boolean {
    return this.contentOf(version) !== undefined;
  }

  otherThan(versions: readonly Version[]): string[] {
    const named = new Set(versions.map((version) => version?.type === "file" && version.hash));
    return namesIn(this.#folder).filter((name) => /^[0-9a-f]{64}$/.test(name) && !named.has(name));
  }

  keepOnly(versions: readonly Version[]): void {
    for (const name of this.otherThan(versions)) rmSync(join(this.#folder, name));
  }

  #stored(hash: string): Buffer | undefined {
    const file = join(this.#folder, hash);
    return statSync(file, { throwIfNoEntry: false }) && readFileSync(file);
  }
}
