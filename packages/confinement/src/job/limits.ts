import { totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { namesIn, textOf } from "@understudy/base";
import type { Denial } from "../backends/denial.js";
import type { CommandOptions } from "../options.js";
import { bytesOnDisk } from "../state/size.js";

const INTERVAL_MS = 500;
/** Measuring takes at most this share of the time. */
const MAX_EFFORT = 0.01;
const DEFAULT_MEMORY_SHARE = 0.75;

export const describeLimit = (what: string, bytes: number, setting: string): Denial => ({
  kind: "limit",
  subject: `${what} to ${Math.round(bytes / 2 ** 20)} MiB`,
  setting: `commands.${setting}`,
});

/** Measures a running command now and then, until `signal` ends the watch or `onExceeded` is called. */
export function watchLimits(
  { pid, folders }: { pid: number; folders: readonly string[] },
  options: CommandOptions,
  signal: AbortSignal,
  onExceeded: (denial: Denial) => void,
): void {
  async function watch(denial: Denial, isExceeded: () => boolean | Promise<boolean>): Promise<void> {
    let pauseMs = INTERVAL_MS;
    while (await sleep(pauseMs, true, { signal }).catch(() => false)) {
      const startMs = performance.now();
      if (await isExceeded()) return onExceeded(denial);
      pauseMs = Math.max(INTERVAL_MS, (performance.now() - startMs) / MAX_EFFORT);
    }
  }

  const { max_disk_bytes, max_memory_bytes = totalmem() * DEFAULT_MEMORY_SHARE } = options;
  void watch(describeLimit("temporary space", max_disk_bytes, "max_disk_bytes"), async () => {
    let bytes = 0;
    for (const folder of folders) bytes += await bytesOnDisk(folder);
    return bytes > max_disk_bytes;
  });
  if (process.platform !== "linux") return;
  void watch(describeLimit("memory", max_memory_bytes, "max_memory_bytes"), () => {
    const pids = withDescendants(String(pid));
    // The first count is cheap, but has pages that forked processes share once for each.
    return (
      memoryOf(pids, "status", /^Rss(?:Anon|Shmem):\s*(\d+)/gm) > max_memory_bytes &&
      memoryOf(pids, "smaps_rollup", /^Pss_(?:Anon|Shmem):\s*(\d+)/gm) > max_memory_bytes
    );
  });
}

function withDescendants(pid: string): string[] {
  const children = namesIn(`/proc/${pid}/task`).flatMap(
    (thread) => textOf(`/proc/${pid}/task/${thread}/children`)?.match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap(withDescendants)];
}

const memoryOf = (pids: readonly string[], file: string, kibibytes: RegExp): number =>
  pids
    .flatMap((pid) => [...(textOf(`/proc/${pid}/${file}`) ?? "").matchAll(kibibytes)])
    .reduce((sum, match) => sum + Number(match[1]) * 1024, 0);
