import { join, resolve } from "node:path";
import { type Failure, failure, isWithin, type Outcome, realPathOf, relativeName, statOf } from "@understudy/base";
import { type AllowedCommand, type CommandVerdict, judgeCommand } from "@understudy/policy";
import type { CommandRunnerSpec } from "./runner.js";
import type { CommandRequest } from "./runner-types.js";

export function judge(spec: CommandRunnerSpec, { command, workdir }: CommandRequest): CommandVerdict {
  const under = (root: string) => judgeCommand({ command, workdir, root, paths: spec.paths, rules: spec.options });
  const verdict = under(spec.root);
  // Commands in a copy print its original's path, and the model may use it.
  return !verdict.ok && verdict.code === "outside_workspace" && spec.origin ? under(spec.origin.root) : verdict;
}

/** The policy judges names. This follows them on disk, and gives the real folder to run in. */
export function confirmPaths(spec: CommandRunnerSpec, top: string, allowed: AllowedCommand): Outcome<{ cwd: string }> {
  const { root, paths } = spec;
  const cwd = realPathOf(join(root, allowed.workdir));
  const workdir = JSON.stringify(allowed.workdir);
  if (!cwd || !statOf(cwd)?.isDirectory()) {
    return failure("not_a_folder", `The working directory ${workdir} is not a folder. Use Glob to find the right one.`);
  }
  if (!isWithin(cwd, root)) return leadsOutside(allowed.workdir);

  const program = resolve(cwd, allowed.argv[0] ?? "");
  for (const name of allowed.namedPaths) {
    const given = join(root, name);
    const real = realPathOf(given);
    if (!real || real === given) continue;
    const base = [root, top].find((folder) => isWithin(real, folder));
    // Installed tools are links to an interpreter or a store elsewhere.
    if (!base && (given === program || paths.isDependency(name))) continue;
    if (!base) return leadsOutside(name);
    const verdict = paths.judgeRead(relativeName(base, real));
    if (!verdict.ok) return failure(verdict.code, `${verdict.message} (${JSON.stringify(name)} is a link to it.)`);
  }
  return { ok: true, cwd };
}

const leadsOutside = (name: string): Failure =>
  failure("outside_workspace", `Refused: ${JSON.stringify(name)} is a link out of the workspace. Use paths inside it.`);
