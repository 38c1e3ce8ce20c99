import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { timed } from "./timing.js";

export interface Launch {
  argv: string[];
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** Nothing but `PATH` is inherited: `NODE_EXTRA_CA_CERTS` alone can double the time of `node -e 0`. */
export const start = ({ argv: [program = "", ...args], cwd, env = { PATH: process.env.PATH } }: Launch) =>
  spawn(program, args, { cwd, env });

/** A plain spawn, because whatever a wrapper costs would be added to the baselines. */
export async function run(launch: Launch, input?: string): Promise<string> {
  const child = start(launch);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  assert.equal(code, 0, `${launch.argv.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

export const timeProgram = (launch: Launch, expected = /^/): Promise<number> =>
  timed(async () => assert.match(await run(launch), expected));

export const timeBareNode = () => timeProgram({ argv: [process.execPath, "-e", "0"] });
export const bareNode = (value: number) => ({ name: "`node -e 0`", value });

/** Linux only. `VmRSS` is the resident set now, and `VmHWM` its peak. */
export function megabytesOf(pid: number, field: "VmRSS" | "VmHWM"): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** Linux only. */
export function childrenOf(pid: number): number[] {
  const parentOf = (id: string) => {
    try {
      return Number(/PPid:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
    } catch {
      return undefined;
    }
  };
  return readdirSync("/proc")
    .filter((id) => /^\d+$/.test(id) && parentOf(id) === pid)
    .map(Number);
}
