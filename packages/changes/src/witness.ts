import { spawn } from "node:child_process";
import { closeSync, openSync, statSync, utimes } from "node:fs";
import { join } from "node:path";

const HEARTBEAT_MS = 250;

const fileIn = (scratch: string) => join(scratch, "alive");

/**
 * Keeps a file whose time says when this process died, which tells the job's changes from later ones.
 * A shell that outlives us writes to it the moment our pipe closes; a heartbeat covers the shell's death too.
 * Returns the function that stops it.
 */
export function startWitness(scratch: string): () => Promise<void> {
  const descriptor = openSync(fileIn(scratch), "w", 0o600);
  const shell = spawn("/bin/sh", ["-c", "read line; echo"], {
    cwd: "/",
    env: {},
    stdio: ["pipe", descriptor, "ignore"],
    detached: true,
  });
  const ended = new Promise((resolve) => shell.on("error", resolve).on("exit", resolve));
  shell.unref();
  const beat = () => utimes(fileIn(scratch), new Date(), new Date(), () => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return async () => {
    clearInterval(heartbeat);
    shell.ref();
    shell.stdin?.destroy();
    await ended;
    closeSync(descriptor);
  };
}

export const lastSeenAlive = (scratch: string): number =>
  statSync(fileIn(scratch), { throwIfNoEntry: false })?.ctimeMs ?? 0;
