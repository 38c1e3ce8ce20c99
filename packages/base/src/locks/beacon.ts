import { spawnSync } from "node:child_process";
import { closeSync, openSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname } from "node:path";
import { entryAt } from "../disk/host-paths.js";

/**
 * Listens on a socket file, on Linux, until the returned function is called. The kernel answers there for as long
 * as this process lives, paused or not, so it speaks for us where our id means nothing: in another pid namespace.
 */
export function lightBeacon(path: string): () => void {
  rmSync(path, { force: true });
  const folder = openSync(dirname(path), "r");
  // A socket's address holds about a hundred bytes, so it goes through the open folder.
  const server = createServer((socket) => socket.destroy())
    .on("error", () => {})
    .listen({ path: `/proc/self/fd/${folder}/${basename(path)}`, exclusive: true })
    .unref();
  let isLit = true;
  return () => {
    if (!isLit) return;
    isLit = false;
    server.close();
    closeSync(folder);
  };
}

const REFUSED = 3;
const KNOCK = `require("node:net").connect({ path: process.argv[1] })
  .on("connect", () => process.exit(0))
  .on("error", ({ code }) => process.exit(code === "ECONNREFUSED" || code === "ENOENT" ? ${REFUSED} : 0))`;

/** Undefined where there is no socket: some shared disks cannot hold one. Node connects only asynchronously, so a child asks. */
export function isBeaconLit(path: string): boolean | undefined {
  if (!entryAt(path)?.isSocket()) return undefined;
  const options = { cwd: dirname(path), env: { ELECTRON_RUN_AS_NODE: "1" }, stdio: "ignore", timeout: 10_000 } as const;
  return spawnSync(process.execPath, ["-e", KNOCK, `./${basename(path)}`], options).status !== REFUSED;
}
