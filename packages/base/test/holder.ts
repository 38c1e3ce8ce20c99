// Takes a lock and keeps it, or with a count, adds to a counter under it that many times.
import { readFileSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { acquireLock } from "../src/locks/lock.js";

const [path, platform, count] = process.argv.slice(2);
Object.defineProperty(process, "platform", { value: platform });
for (let round = 0; round < Number(count ?? 0); round++) {
  const { release } = await acquireLock(path);
  const seen = Number(readFileSync(`${path}.count`, "utf8"));
  await setImmediate();
  writeFileSync(`${path}.count`, String(seen + 1));
  await release();
}
console.log((await acquireLock(path)).ok);
// The last of the counters dies holding the lock, which the others must take over.
if (count) process.kill(process.pid, "SIGKILL");
process.stdin.resume();
