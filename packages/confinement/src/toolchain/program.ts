import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Environment } from "@understudy/base";
import { ancestorsOf, failure, findProgram, isWithin, type Outcome, programsIn } from "@understudy/base";
import type { Origin } from "../backends/confinement.js";

const VIRTUAL_ENVIRONMENTS = [".venv", "venv", "env", ".env"];
const BIN = process.platform === "win32" ? "Scripts" : "bin";
/** The policy's rules for these hold only for the real program. */
const FROM_PATH_ONLY = /^(?:git|sh|node|npm|npx|make|cargo|go)$/;

export interface ProgramPlaces {
  root: string;
  /** The root, or the project around it. */
  top: string;
  origin?: Origin;
  env: Environment;
}

/** Looks where an activated shell in `cwd` would: the virtual environment, then PATH, then node_modules/.bin. */
export function resolveProgram(
  name: string,
  cwd: string,
  { root, top, origin, env }: ProgramPlaces,
): Outcome<{ path: string; virtualBin?: string }> {
  // A copy that is shown at its origin borrows installed packages from there.
  const shownCwd = origin ? origin.root + cwd.slice(root.length) : cwd;
  const folders = [shownCwd, ...ancestorsOf(shownCwd)].filter((folder) => isWithin(folder, top));
  const virtualBin = folders
    .flatMap((folder) => VIRTUAL_ENVIRONMENTS.map((each) => join(folder, each)))
    .filter((folder) => existsSync(join(folder, "pyvenv.cfg")))
    .map((folder) => join(folder, BIN))[0];

  const onPath = () => findProgram(name, env, origin?.root ?? root);
  const installed = (places: string[]) => (FROM_PATH_ONLY.test(name) ? undefined : programsIn(places, name)[0]);
  const path =
    basename(name) === name
      ? (installed(virtualBin ? [virtualBin] : []) ??
        onPath() ??
        installed(folders.map((folder) => join(folder, "node_modules", ".bin"))))
      : [resolve(cwd, name), resolve(shownCwd, name)].find((each) => existsSync(each));
  if (path) return { ok: true, path, virtualBin };
  return failure(
    "program_not_found",
    `${JSON.stringify(name)} was not found on PATH or among the project's installed packages. Use another command, or report that it is missing.`,
  );
}
