import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { acquireLock, isOwnerAlive, markAsOwned } from "../src/index.js";
import { must, temporaryFolder } from "./setup.js";

const BUSY = { code: "STORE_BUSY" };
const IN_NAMESPACE = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"];
const hasNamespaces = spawnSync(IN_NAMESPACE[0], [...IN_NAMESPACE.slice(1), "true"]).status === 0;

const tryOnce = (path) => acquireLock(path, { timeoutMs: 0 });
const lockPath = async () => join(await temporaryFolder(), "lock");

/** In a process group of its own, so that a signal reaches a holder inside a namespace too. */
function startHolder(args, wrapper = []) {
  const holder = fileURLToPath(new URL("holder.ts", import.meta.url));
  const [program, ...rest] = [...wrapper, process.execPath, "--import=tsx", holder, ...args];
  const child = spawn(program, rest, { stdio: ["pipe", "pipe", "inherit"], detached: true });
  const closed = once(child, "close");
  const signal = (name) => process.kill(-child.pid, name);
  onTestFinished(() => void (child.exitCode === null && child.signalCode === null && signal("SIGKILL")));
  return { holding: once(child.stdout, "data"), closed, signal };
}

test("a held lock refuses others until it is released, and leaves nothing", async () => {
  const path = await lockPath();
  const first = must(await acquireLock(path));
  expect(await tryOnce(path)).toMatchObject(BUSY);
  expect(await acquireLock(path, { signal: AbortSignal.timeout(20) })).toMatchObject(BUSY);
  const waiting = acquireLock(path);
  await first.release();
  const second = must(await waiting);
  await first.release();
  expect(await tryOnce(path)).toMatchObject(BUSY);
  await second.release();
  expect(readdirSync(join(path, ".."))).toEqual([]);
  expect(await tryOnce(join(path, "no", "parent"))).toMatchObject({ code: "STORE_IO" });
});

test.for([
  ["this system", process.platform, []],
  ["a system without /proc", "darwin", []],
  ["another pid namespace", "linux", IN_NAMESPACE],
  ["a pid namespace that kept our /proc", "linux", IN_NAMESPACE.slice(0, -1)],
])("a paused holder keeps its lock and a killed one loses it, in %s", async ([, platform, wrapper], { skip }) => {
  skip(wrapper.length > 0 && !hasNamespaces);
  const folder = join(await temporaryFolder(), "a-path-longer-than-a-socket-address-".repeat(4));
  mkdirSync(folder);
  const path = join(folder, "lock");
  const holder = startHolder([path, platform], wrapper);
  await holder.holding;
  holder.signal("SIGSTOP");
  for (const name of ["", ...readdirSync(path)]) utimesSync(join(path, name), 1, 1);
  expect(await tryOnce(path)).toMatchObject(BUSY);
  holder.signal("SIGKILL");
  await holder.closed;
  // The first process of a namespace closes its files one after another.
  await must(await (wrapper.length > 0 ? acquireLock(path, { timeoutMs: 5000 }) : tryOnce(path))).release();
});

test("processes take turns, also when each dies holding the lock", async () => {
  const path = await lockPath();
  writeFileSync(`${path}.count`, "0");
  await Promise.all(Array.from({ length: 4 }, () => startHolder([path, process.platform, "100"]).closed));
  expect(readFileSync(`${path}.count`, "utf8")).toBe("400");
});

test("a reused id is not the owner, nor is the same id and start after a reboot", async () => {
  const file = await lockPath();
  expect(isOwnerAlive(file)).toBeUndefined();
  markAsOwned(file).release();
  const mark = JSON.parse(readFileSync(file, "utf8"));
  const isAliveAs = (owner) => {
    writeFileSync(file, JSON.stringify(owner));
    return isOwnerAlive(file);
  };
  expect(isAliveAs(mark)).toBe(true);
  expect(isAliveAs({ pid: process.pid, since: mark.since + 1 })).toBe(true);
  expect(isAliveAs({ pid: process.pid, since: mark.since - 60_000 })).toBe(false);
  if (process.platform !== "linux") return;
  expect(isAliveAs({ ...mark, started: "1" })).toBe(false);
  expect(isAliveAs({ ...mark, boot: "an earlier one" })).toBe(false);
  expect(isAliveAs({ pid: mark.pid, started: mark.started })).toBe(true);
});

test("the first release's lock holds while it is touched or its owner lives", async () => {
  const path = await lockPath();
  mkdirSync(path);
  vi.spyOn(Date, "now").mockReturnValue(Date.now());
  onTestFinished(() => vi.restoreAllMocks());
  expect(await tryOnce(path)).toMatchObject(BUSY);
  utimesSync(path, 1, 1);
  writeFileSync(`${path}.owner`, JSON.stringify({ pid: process.pid }));
  expect(await tryOnce(path)).toMatchObject(BUSY);
  utimesSync(path, new Date(), new Date());
  writeFileSync(`${path}.owner`, JSON.stringify({ pid: spawnSync("true").pid }));
  await must(await tryOnce(path)).release();
});

test("of many waiters on a stale lock of the first release, one at a time gets it", async () => {
  const path = await lockPath();
  mkdirSync(path);
  utimesSync(path, 1, 1);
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
