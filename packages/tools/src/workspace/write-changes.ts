import type { Outcome } from "@understudy/base";
import type { Write, WriteOptions } from "@understudy/changes";
import type { Files } from "./files.js";

/** The one way to change files. The recorder hears of it before, and afterwards even if it failed. */
export async function writeChanges(
  { journal, recorder, writes: tally }: Files,
  writes: Write[],
  options: WriteOptions,
): Promise<Outcome<{ conflicts: string[] }>> {
  const paths = writes.map(({ path }) => path);
  const stopped = await recorder?.beforeWrite(paths);
  if (stopped) return stopped;
  try {
    const written = await journal.write(writes, options);
    tally.count += 1;
    if (!written.ok) tally.failures.add(written.message);
    return written;
  } finally {
    await recorder?.afterWrite(paths);
  }
}
