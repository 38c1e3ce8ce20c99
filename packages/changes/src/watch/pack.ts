import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";

/** Contents saved in case a command changes them. One file, because most are never needed and all go together. */
export class Pack {
  readonly #descriptor: number;
  #size: number;

  constructor(scratch: string) {
    this.#descriptor = openSync(join(scratch, "pack"), "a+", 0o600);
    this.#size = fstatSync(this.#descriptor).size;
  }

  /** Returns the offset. */
  add(bytes: Buffer): number {
    appendFileSync(this.#descriptor, bytes);
    this.#size += bytes.length;
    return this.#size - bytes.length;
  }

  read(offset: number, size: number): Buffer {
    const bytes = Buffer.alloc(size);
    readSync(this.#descriptor, bytes, 0, size, offset);
    return bytes;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
