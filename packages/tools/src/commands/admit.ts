import { join, resolve } from "node:path";
import {
  ancestorsOf,
  type Environment,
  type Failure,
  failure,
  findProgram,
  isWithin,
  type Outcome,
  programIn,
  realPathOf,
  relativeName,
} from "@understudy/base";
import {
  type AllowedCommand,
  type CommandRules,
  type CommandSpec,
  type CommandVerdict,
  judgeCheck,
  judgeCommand,
  type PathPolicy,
} from "@understudy/policy";
import type { CommandRequest } from "./runner-types.js";

/** Where package managers put the programs that a project depends on. */
const TOOL_FOLDERS = ["node_modules/.bin", ".venv/bin", "venv/bin", "env/bin"];

/** What decides whether a command may run. */
export interface Admission {
  root: string;
  /** The repository around `root`. Confined commands may start anywhere in it. */
  top?: string | undefined;
  /** The commands' temporary folder, as they see it. */
  scratch?: string | undefined;
  paths: PathPolicy;
  options: Partial<CommandRules>;
  env: Environment;
  confinement: { name: string };
}

/** The shell that runs scripts, or nothing where the strict rules apply. */
export function shellOf({
  confinement,
  options,
  env,
}: Pick<Admission, "confinement" | "options" | "env">): CommandSpec["shell"] {
  if (confinement.name === "none" || options.strict || process.platform === "win32") return undefined;
  return findProgram("bash", env) ? "bash" : "sh";
}

export function judge(admission: Admission, { command, workdir, isCheck }: CommandRequest): CommandVerdict {
  const { root, top = root, scratch, paths, options } = admission;
  function isProjectTool(name: string, from: string): boolean {
    const start = resolve(root, from);
    const folders = [start, ...ancestorsOf(start), root].filter((folder) => isWithin(folder, top));
    const toolFolders = folders.flatMap((folder) => TOOL_FOLDERS.map((each) => join(folder, each)));
    return programIn(toolFolders, name) !== undefined;
  }
  const spec = {
    command,
    workdir,
    root,
    top,
    scratch,
    paths,
    rules: options,
    shell: shellOf(admission),
    isProjectTool,
  };
  return isCheck ? judgeCheck(spec) : judgeCommand(spec);
}

/**
 * The policy judges names. This follows those that are links, and gives the real folder to run in. That folder may
 * exist only where the command runs.
 */
export function confirmPaths(admission: Admission, top: string, allowed: AllowedCommand): Outcome<{ cwd: string }> {
  const { root, paths } = admission;
  const isStrict = shellOf(admission) === undefined;
  const folder = join(root, allowed.workdir);
  const cwd = realPathOf(folder) ?? folder;
  if (!isWithin(cwd, root) && (isStrict || !isWithin(cwd, top))) return leadsOutside(allowed.workdir);

  const program = resolve(cwd, allowed.argv[0] ?? "");
  for (const name of allowed.namedPaths) {
    const given = join(root, name);
    const real = realPathOf(given);
    if (!real || real === given) continue;
    const base = [root, top].find((each) => isWithin(real, each));
    // Installed tools are links to an interpreter or a store elsewhere. With a shell, the confinement decides.
    if (!base && (!isStrict || given === program || paths.isDependency(name))) continue;
    if (!base) return leadsOutside(name);
    const verdict = paths.judgeRead(relativeName(base, real));
    if (!verdict.ok) return failure(verdict.code, `${verdict.message} (${JSON.stringify(name)} is a link to it.)`);
  }
  return { ok: true, cwd };
}

const leadsOutside = (name: string): Failure =>
  failure("outside_workspace", `Refused: ${JSON.stringify(name)} is a link out of the workspace. Use paths inside it.`);
