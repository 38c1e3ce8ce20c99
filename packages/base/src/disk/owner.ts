import { readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { readJson } from "./read-json.js";

/** The process that runs a job or holds a tree. */
const ownerSchema = z.object({ pid: z.int().positive(), started: z.string().optional() });
type Owner = z.output<typeof ownerSchema>;

/** Linux tells a zombie, and a reused id, from the process that we mean. */
function linuxProcess(pid: number): { state?: string; started?: string } {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], started: fields[19] };
  } catch {
    return {};
  }
}

export function markAsOwned(file: string): void {
  const owner: Owner = { pid: process.pid, started: linuxProcess(process.pid).started };
  writeFileSync(file, JSON.stringify(owner), { mode: 0o600 });
}

/** Undefined when the file names no owner. */
export function isOwnerAlive(file: string): boolean | undefined {
  const owner = readJson(file, ownerSchema);
  return owner && isAlive(owner);
}

function isAlive({ pid, started }: Owner): boolean {
  if (started !== undefined) {
    const found = linuxProcess(pid);
    return found.started === started && found.state !== "Z";
  }
  try {
    return process.kill(pid, 0);
  } catch {
    // Records are private to one user, so a process that we may not signal is not the owner either.
    return false;
  }
}
