import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Environment } from "@understudy/base";
import { findProgram, isWithin, outermost, realPathOf, searchPathOf } from "@understudy/base";
import { installationAround } from "./installation.js";
import { foldersBehind } from "./links.js";
import { isFreeOfCredentials, SYSTEM_FOLDERS } from "./system.js";
import { INSTALLATION_VARIABLES, TOOL_HOMES } from "./tool-homes.js";

export interface Toolchain {
  readable: string[];
  caches: string[];
  /** What to link into the commands' home folder, so that tools find themselves where they look. */
  links: { name: string; target: string }[];
  /** The real places of tool homes: some tools rebuild everything when such a path changes. */
  variables: Record<string, string>;
  /** By its variable, the usual place of each tool home whose settings are withheld. */
  withheld: Record<string, string>;
}

/** Often links from a folder on PATH to an installation elsewhere. */
const LINKED_PROGRAMS = ["node", "python3", "java", "mvn", "gradle", "go", "cargo", "ruby", "cmake", "dotnet", "zig"];

/**
 * Found from the operator's environment alone. Nothing in the workspace is consulted, since a command could rewrite
 * it to widen what the next one reads.
 */
export function findToolchain(env: Environment, home: string, projects: readonly string[]): Toolchain {
  const isApart = (path: string) =>
    !isWithin(home, path) && !projects.some((project) => isWithin(project, path) || isWithin(path, project));
  const usable = (paths: string[]) =>
    paths
      .filter((path) => isAbsolute(path) && existsSync(path))
      .flatMap((path) => {
        const spellings = [join(path, "."), realPathOf(path) ?? path];
        return spellings.every(isApart) ? spellings : [];
      });

  const toolchain: Toolchain = { readable: [], caches: [], links: [], variables: {}, withheld: {} };
  for (const { folder, variable, parts = ["."], caches = [], settings = [] } of TOOL_HOMES) {
    const place = (variable && env[variable]) || join(home, folder);
    if (!existsSync(place)) continue;
    if (variable) toolchain.variables[variable] = place;
    const harmless = settings.filter((name) => isFreeOfCredentials(join(place, name)));
    if (variable && harmless.length < settings.length) toolchain.withheld[variable] = folder;
    for (const part of [...parts, ...caches, ...harmless]) {
      const [target, real] = usable([join(place, part)]);
      if (!target || !real) continue;
      toolchain.links.push({ name: join(folder, part), target: real });
      (caches.includes(part) ? toolchain.caches : toolchain.readable).push(...new Set([target, real]));
    }
  }

  const system = SYSTEM_FOLDERS.filter((folder) => existsSync(folder));
  const linked = LINKED_PROGRAMS.flatMap((name) => findProgram(name, env) ?? [])
    .filter((program) => !projects.some((project) => isWithin(program, project)))
    .flatMap((program) => [
      ...foldersBehind(program).filter((folder) => basename(folder) === "bin"),
      dirname(realPathOf(program) ?? program),
    ]);
  const programFolders = usable([...new Set([...searchPathOf(env), ...linked, dirname(process.execPath)])]);
  const installations = programFolders
    .filter((folder) => !system.some((root) => isWithin(folder, root)))
    .flatMap((folder) => installationAround(folder, home));
  const named = INSTALLATION_VARIABLES.flatMap((variable) => env[variable] || []);
  const others = usable([...installations, ...named]);
  toolchain.readable = outermost([...system, ...toolchain.readable, ...programFolders, ...others]);
  return toolchain;
}
