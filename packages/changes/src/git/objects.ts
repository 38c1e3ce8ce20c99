import { createHash } from "node:crypto";
import { type Git, runGit } from "@understudy/base";

const BATCH_BYTES = 64 * 1024 * 1024;

const objectFormatOf = (id: string) => (id.length === 64 ? "sha256" : "sha1");

export function isBlob(id: string, bytes: Buffer): boolean {
  return createHash(objectFormatOf(id)).update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === id;
}

/** Also true of the blob's checkout with CRLF line endings. */
export function isCheckoutOf(id: string, bytes: Buffer): boolean {
  return isBlob(id, bytes) || isBlob(id, Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** The stored bytes, unfiltered, in batches of bounded size. A blob that is missing or damaged is left out. */
export async function* readBlobs<Wanted extends { id: string; size: number }>(
  git: Git,
  wanted: readonly Wanted[],
): AsyncGenerator<[Wanted, Buffer]> {
  for (const batch of batchesOf(wanted)) {
    const output = await runGit(git, ["cat-file", "--batch"], batch.map(({ id }) => `${id}\n`).join(""));
    if (!output) continue;
    let at = 0;
    for (const blob of batch) {
      const start = output.indexOf("\n", at) + 1;
      const size = output.toString("latin1", at, start - 1).split(" ")[2];
      at = size === undefined ? start : start + Number(size) + 1;
      const bytes = output.subarray(start, at - 1);
      if (size !== undefined && isBlob(blob.id, bytes)) yield [blob, bytes];
    }
  }
}

function* batchesOf<Item extends { size: number }>(items: readonly Item[]): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += item.size;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
