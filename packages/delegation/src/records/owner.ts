import { readFileSync } from "node:fs";
import * as z from "zod";

/** The process that runs a job. */
export const ownerSchema = z.object({ pid: z.int().positive(), started: z.string().optional() });
export type Owner = z.output<typeof ownerSchema>;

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

export const thisProcess = (): Owner => ({ pid: process.pid, started: linuxProcess(process.pid).started });

export function isAlive({ pid, started }: Owner): boolean {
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
