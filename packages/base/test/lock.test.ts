import { mkdir, utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { acquireLock } from "../src/disk/lock.js";
import { must, temporaryFolder } from "./setup.js";

test("a held lock refuses others until it is released", async () => {
  const path = join(await temporaryFolder(), "lock");
  const { release } = must(await acquireLock(path));
  expect(await acquireLock(path, { timeoutMs: 0 })).toMatchObject({ code: "STORE_BUSY" });
  expect(await acquireLock(path, { signal: AbortSignal.timeout(20) })).toMatchObject({ code: "STORE_BUSY" });
  const waiting = acquireLock(path);
  await release();
  await must(await waiting).release();
});

test("of many waiters on a dead holder's lock, one at a time gets it", async () => {
  const path = join(await temporaryFolder(), "lock");
  await mkdir(path);
  await utimes(path, 1, 1);
  let holders = 0;
  const hold = async () => {
    const { release } = must(await acquireLock(path));
    const together = ++holders;
    await setTimeout(5);
    holders--;
    await release();
    return together;
  };
  expect(await Promise.all(Array.from({ length: 12 }, hold))).toEqual(Array(12).fill(1));
});
