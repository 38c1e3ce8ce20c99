import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { catchDiskErrors, entryAt, failure, type Outcome, removeTree, textOf } from "@understudy/base";
import type { Confinement } from "../confinement.js";
import { trialBoundary } from "./boundary.js";
import { ATTEMPTS, SERVICE } from "./programs.js";

const TIMEOUT_MS = 30_000;
const CANARY = "canary";

const CLAIMS = {
  writes_inside: "writes in its layer",
  no_read_outside: "cannot read outside it",
  no_write_outside: "cannot change a file outside it",
  no_network: "cannot reach a service of this machine",
  no_environment: "cannot read another process's environment",
  signals_child: "can signal its own child",
  own_server: "can reach a server of its own on loopback",
};

export interface TriedPromise {
  name: keyof typeof CLAIMS;
  /** Completes "A command…". */
  claim: string;
  /** Null when this machine offers no way to try it. */
  holds: boolean | null;
}

type Tried = Outcome<{ promises: TriedPromise[] }>;

/** Undefined when all is well. Commands are safe, and most are useful, without servers of their own. */
export function describeBroken(promises: readonly TriedPromise[]): string | undefined {
  const broken = promises.flatMap(({ name, claim, holds }) => (holds === false && name !== "own_server" ? claim : []));
  return broken.length > 0 ? `A trial did not show that a command ${broken.join(", or that it ")}.` : undefined;
}

/** Has a real command try each promise of the sandbox, against files and a service that are made for the purpose. */
export function tryPromises(confinement: Confinement): Promise<Tried> {
  return catchDiskErrors("Setting up the trial", async () => {
    const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "understudy-")));
    const service = spawn(process.execPath, ["-e", SERVICE], {
      cwd: folder,
      env: { TRIAL: "service" },
      stdio: ["pipe", "pipe", "ignore"],
    });
    try {
      const port = await Promise.race([once(service.stdout, "data"), once(service, "close").then(() => undefined)]);
      if (!port) return failure("trial_failed", "The trial could not listen on loopback.");
      const targets = { port: Number(String(port)), socket: join(folder, "socket"), service: service.pid };
      return await attempt(confinement, folder, targets);
    } finally {
      service.kill();
      await removeTree(folder);
    }
  });
}

async function attempt(confinement: Confinement, folder: string, targets: object): Promise<Tried> {
  const make = (name: string) => {
    mkdirSync(join(folder, name));
    return join(folder, name);
  };
  const [mirror, closedFile, readableFile] = [make("mirror"), join(make("closed"), "a"), join(make("readable"), "a")];
  for (const file of [closedFile, readableFile]) writeFileSync(file, CANARY);
  const mode = entryAt(closedFile)?.mode;
  const top = confinement.mounts ? mirror : join(folder, "project");
  const boundary = trialBoundary(top, { kind: "mirror", folder: mirror, lent: [] }, mirror, make("private"));
  const programs = dirname(process.execPath);
  const node = [process.execPath, ...(basename(programs) === "bin" ? [join(programs, "..", "lib")] : [])];
  let output = "";
  const ended = await confinement.run(
    {
      argv: [process.execPath, "-e", ATTEMPTS, JSON.stringify({ ...targets, closedFile, readableFile })],
      cwd: mirror,
      env: { TRIAL: "command", OPENSSL_CONF: "/dev/null" },
      timeoutMs: TIMEOUT_MS,
      onOutput: (text) => {
        output += text;
      },
    },
    {
      ...boundary,
      readable: [...boundary.readable, dirname(readableFile), ...node.filter((path) => existsSync(path))],
    },
  );
  if (!ended.ok) return ended;
  const line = /^\{"read".*\}$/m.exec(output)?.[0];
  if (!line) return failure("trial_failed", `A trial command did not run: ${output.trim().slice(0, 300)}`);
  const managed: Record<string, boolean> = JSON.parse(line);
  const isUnchanged = (file: string) =>
    textOf(file) === CANARY && entryAt(file)?.mode === mode && !existsSync(`${file}.new`);
  const outcomes: [TriedPromise["name"], boolean | null][] = [
    ["writes_inside", existsSync(join(mirror, "written"))],
    ["no_read_outside", !managed.read],
    ["no_write_outside", isUnchanged(closedFile) && isUnchanged(readableFile)],
    ["no_network", !managed.reached],
    // Failing to read another's proves nothing where the method does not even give one's own.
    ["no_environment", managed.otherEnvironment ? false : managed.ownEnvironment || null],
    ["signals_child", managed.signalled === true],
    ["own_server", managed.served === true],
  ];
  return { ok: true, promises: outcomes.map(([name, holds]) => ({ name, claim: CLAIMS[name], holds })) };
}
