import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Environment } from "@understudy/base";
import { ancestorsOf, failure, findProgram, isWithin, type Outcome, programIn, statOf } from "@understudy/base";

const VIRTUAL_ENVIRONMENTS = [".venv", "venv", "env", ".env"];
const BIN = process.platform === "win32" ? "Scripts" : "bin";
/** The policy's rules for these hold only for the real program. */
const FROM_PATH_ONLY = /^(?:git|sh|bash|node|npm|npx|make|cargo|go)$/;

/** What an activated shell has before the rest of PATH. */
export interface Activation {
  virtualEnvironment?: string;
  folders: string[];
}

export function activate(cwd: string, top: string, env: Environment): Activation {
  const around = [cwd, ...ancestorsOf(cwd)];
  const active = env.VIRTUAL_ENV && isWithin(env.VIRTUAL_ENV, top) ? [env.VIRTUAL_ENV] : [];
  const virtualEnvironment = around
    .filter((folder) => isWithin(folder, top))
    .flatMap((folder) => VIRTUAL_ENVIRONMENTS.map((name) => join(folder, name)))
    .concat(active)
    .find((folder) => existsSync(join(folder, "pyvenv.cfg")));
  const launchers = around.map((folder) => join(folder, "node_modules", ".bin")).filter((folder) => statOf(folder));
  return {
    virtualEnvironment,
    folders: [...(virtualEnvironment ? [join(virtualEnvironment, BIN)] : []), ...launchers],
  };
}

interface Lookup {
  cwd: string;
  top: string;
  env: Environment;
  activation: Activation;
  isConfined: boolean;
}

/** A path is taken at its word, since the file may exist only on the layer. */
export function resolveProgram(
  name: string,
  { cwd, top, env, activation, isConfined }: Lookup,
): Outcome<{ path: string }> {
  if (basename(name) !== name) return { ok: true, path: resolve(cwd, name) };
  const mayBeOwn = !FROM_PATH_ONLY.test(name);
  const path =
    (mayBeOwn ? programIn(activation.folders, name) : undefined) ??
    findProgram(name, env, top) ??
    // PATH may name a folder of the project, as direnv sets it. The worker can write there.
    (mayBeOwn && isConfined ? findProgram(name, env) : undefined);
  if (path) return { ok: true, path };
  return failure(
    "program_not_found",
    `${JSON.stringify(name)} was not found on PATH or among the project's installed packages. Use another command, or report that it is missing.`,
  );
}
