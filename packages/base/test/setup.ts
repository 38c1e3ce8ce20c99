import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), "base-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Throws a failure, so that a test can go on with the value. */
export function must(outcome) {
  if (!outcome.ok) throw new Error(`${outcome.code}: ${outcome.message}`);
  return outcome;
}
