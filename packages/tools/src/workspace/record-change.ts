import type { Failure } from "@understudy/base";
import type { Files } from "./files.js";

/** The one way to change files: the recorder hears of it before, and afterwards even if it failed half-way. */
export async function recordChange(
  { recorder }: Files,
  paths: readonly string[],
  change: () => Failure | undefined,
): Promise<Failure | undefined> {
  const stopped = await recorder?.beforeWrite(paths);
  if (stopped) return stopped;
  try {
    return change();
  } finally {
    await recorder?.afterWrite(paths);
  }
}
