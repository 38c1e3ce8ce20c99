import type { Outcome } from "@understudy/base";
import type { Write, WriteOptions } from "@understudy/changes";
import type { Files } from "./files.js";

/** The one way to change files. */
export async function writeChanges(
  { journal, writes: tally }: Files,
  writes: Write[],
  options: WriteOptions,
): Promise<Outcome<{ conflicts: string[] }>> {
  const written = await journal.write(writes, options);
  tally.count += 1;
  if (!written.ok) tally.failures.add(written.message);
  return written;
}
