import { randomUUID } from "node:crypto";
import type { StatsFs } from "node:fs";
import { lstat, mkdir, rename, rm, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { acquireLock, errorCode, failure, ioFailure } from "@understudy/base";
import pLimit from "p-limit";
import { indexPathOf, indexText, serializeIndex } from "../disk/text-index.js";
import type { StoreOutcome } from "../outcome.js";
import { jsonSlices } from "../text/json-slices.js";
import { type Inventory, ifReadable, STAGING_PREFIX } from "./inventory.js";
import { DATA_FILE, META_FILE, type ResultMeta } from "./meta.js";

const LOCK_NAME = ".store.lock";
const LOCK = { shortestWaitMs: 300, timeoutMs: 15_000 };

/** Root may use the blocks that are reserved. */
const freeBytes = ({ bsize, bfree, bavail }: StatsFs) => bsize * (process.getuid?.() === 0 ? bfree : bavail);

export type Writer = {
  save(tool: string, value: object, labels: string[]): Promise<StoreOutcome<{ meta: ResultMeta }>>;
  /** Removes expired results and what killed writers left. Creates nothing if there is no archive yet. */
  sweep(): Promise<StoreOutcome<{ usedBytes: number }>>;
  /** Fails if a result of this size is sure to find the archive or its disk full. Creates nothing. */
  checkRoom(bytes: number): Promise<StoreOutcome>;
  /** Sweeps, creating the folder if need be, which shows that it can be written. */
  check(): Promise<StoreOutcome<{ usedBytes: number }>>;
};

/** Everything that changes the archive. Changes take turns: by a queue within a process, by a lock between them. */
export function createWriter(folder: string, inventory: Inventory, ttlMs: number, maxBytes: number): Writer {
  const inTurn = pLimit(1);
  let hasTakenStock = false;

  async function change<Value>(work: () => Promise<StoreOutcome<Value>>): Promise<StoreOutcome<Value>> {
    const deadline = performance.now() + LOCK.timeoutMs;
    return inTurn(async () => {
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        if ((await lstat(folder)).isSymbolicLink()) {
          return failure("STORE_IO", `The archive folder ${folder} is a symbolic link. Name the real folder instead.`);
        }
        if (!hasTakenStock) await inventory.live();
        hasTakenStock = true;
        // Time spent in the queue counts, or a stuck lock would fail a long queue one timeout after another.
        const timeoutMs = Math.max(LOCK.shortestWaitMs, deadline - performance.now());
        const lock = await acquireLock(join(folder, LOCK_NAME), { timeoutMs });
        return lock.ok ? await work().finally(lock.release) : lock;
      } catch (error) {
        return ioFailure(`write to the archive in ${folder}`, error);
      }
    });
  }

  function overQuota(bytes: number, used: number) {
    const state = `The archive has no room for ${bytes} bytes: ${used} of ${maxBytes} are in use.`;
    return failure("STORE_QUOTA", `${state} Raise the quota, or delete results from ${folder}.`);
  }

  async function checkRoom(bytes: number): Promise<StoreOutcome> {
    const [results = [], disk] = await Promise.all([ifReadable(inventory.live()), ifReadable(statfs(folder))]);
    const used = results.reduce((sum, result) => sum + result.bytes, 0);
    if (used + bytes > maxBytes) return overQuota(bytes, used);
    // Some file systems report no size at all, and expired results may be what fills the disk.
    const isFull = (stats?: StatsFs) => stats && stats.blocks > 0 && freeBytes(stats) < bytes;
    if (!isFull(disk)) return { ok: true };
    await check();
    if (!isFull(await ifReadable(statfs(folder)))) return { ok: true };
    return failure("STORE_IO", `The disk that holds the archive in ${folder} is full. Free some space.`);
  }

  async function publish(
    meta: ResultMeta,
    json: string[],
    files: [name: string, text: string][],
  ): Promise<StoreOutcome<{ meta: ResultMeta }>> {
    const stagingName = `${STAGING_PREFIX}${meta.result_id}`;
    const staging = join(folder, stagingName);
    const bytes = files.reduce((sum, [, text]) => sum + Buffer.byteLength(text), meta.total_bytes);
    // Made before counting: should two writers ever hold the lock, the later one sees this and cancels it.
    await mkdir(staging, { mode: 0o700 });
    try {
      const used = await inventory.sweep(stagingName);
      if (used + bytes > maxBytes) return overQuota(bytes, used);
      await writeFile(join(staging, DATA_FILE), json, { mode: 0o600 });
      for (const [name, text] of files) await writeFile(join(staging, name), text, { mode: 0o600 });
      await rename(staging, join(folder, meta.result_id));
      return { ok: true, meta };
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  const check = () => change<{ usedBytes: number }>(async () => ({ ok: true, usedBytes: await inventory.sweep() }));

  return {
    save(tool, value, labels) {
      const json = [...jsonSlices(value)];
      const index = indexText(json);
      const now = Date.now();
      const meta: ResultMeta = {
        version: 1,
        tool,
        result_id: `r_${randomUUID()}`,
        total_chars: index.chars,
        total_bytes: index.bytes,
        created_at: new Date(now).toISOString(),
        expires_at: new Date(now + ttlMs).toISOString(),
        ...(labels.length > 0 && { labels }),
      };
      const files: [string, string][] = [[META_FILE, JSON.stringify(meta)]];
      const serialized = serializeIndex(index);
      if (serialized) files.push([indexPathOf(DATA_FILE), serialized]);
      return change(() => publish(meta, json, files));
    },
    check,
    checkRoom,
    async sweep() {
      const isAbsent = await lstat(folder).then(
        () => false,
        (error) => errorCode(error) === "ENOENT",
      );
      return isAbsent ? { ok: true, usedBytes: 0 } : check();
    },
  };
}
