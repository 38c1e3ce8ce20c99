import { brokenJson } from "../text/json.js";
import type { Files } from "../workspace/files.js";
import type { Snapshot } from "../workspace/snapshot.js";

/** What the model should know about a file that it has just written. */
export function noticesAfterWrite(
  { memory }: Files,
  path: string,
  previous: Snapshot | undefined,
  bytes: Buffer,
): string[] {
  // Each edit is judged against the last version that parsed, so the notice stays until the file is mended.
  const parsed = memory.lastParsed.has(path) ? memory.lastParsed.get(path) : previous?.bytes;
  const problem = brokenJson(path, parsed, bytes);
  if (problem === undefined) memory.lastParsed.delete(path);
  else memory.lastParsed.set(path, parsed);
  return [
    ...(problem === undefined ? [] : [`[${path} is now not valid JSON: ${problem}.]`]),
    ...((previous?.stats.nlink ?? 1) > 1
      ? ["[Its hard-linked copies, as of a file: dependency, keep the old text.]"]
      : []),
  ];
}
