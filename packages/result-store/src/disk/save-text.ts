import { rm } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import type { StoreOutcome } from "../outcome.js";
import { ioFailure } from "./io-failure.js";
import { indexPathOf, indexText, serializeIndex } from "./text-index.js";

/** Atomically writes a private file and, for a long text, `<path>.index`. The folder must exist. */
export async function saveText(path: string, text: string): Promise<StoreOutcome<{ chars: number; bytes: number }>> {
  const index = indexText(text);
  const serialized = serializeIndex(index);
  try {
    await rm(indexPathOf(path), { force: true });
    await writeFileAtomic(path, text, { mode: 0o600 });
    if (serialized) await writeFileAtomic(indexPathOf(path), serialized, { mode: 0o600, fsync: false });
    return { ok: true, chars: index.chars, bytes: index.bytes };
  } catch (error) {
    return ioFailure(`write ${path}`, error);
  }
}
