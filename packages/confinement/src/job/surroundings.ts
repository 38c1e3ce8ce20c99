import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Environment, ifReachable, isWithin, outermost, realPathOf } from "@understudy/base";
import { borrowedObjects, gitFoldersOf } from "../project/repository.js";
import { systemSettings } from "../toolchain/system.js";
import { findToolchain } from "../toolchain/toolchain.js";
import type { LayersSpec } from "./spec.js";

/** What all the commands of a job may use outside the project. */
export interface Surroundings {
  readable: string[];
  writable: string[];
  downloads: string[];
  /** The project's own git folders, wherever they lie. */
  gitFolders: string[];
  /** Git's data outside the project: that of a linked worktree or a submodule, and borrowed objects. */
  outerGitData: string[];
  /** What the operator opened, secrets and all. */
  granted: string[];
  /** Where tools find their homes, for a command with this home folder. */
  variablesFor(home: string): Record<string, string>;
  gradleHome?: string;
  /** Fills a new home folder with these files, and with links by which tools find themselves where they look. */
  furnish(home: string, files: Record<string, string>): void;
}

export function realHomeOf(env: Environment): string {
  const home = env.HOME || env.USERPROFILE || homedir();
  return realPathOf(home) ?? home;
}

export function findSurroundings({ options, env, confinement }: LayersSpec, top: string): Surroundings {
  const home = realHomeOf(env);
  const git = gitFoldersOf(top);
  const gitFolders = git ? [git.own, git.common] : [];
  const toolchain = findToolchain(env, home, [top]);
  const isOutside = (path: string) => !isWithin(path, top);
  // A grant inside the project would let commands around the layer.
  const granted = (list: readonly string[]) =>
    list
      .map((path) => resolve(path.startsWith("~/") ? join(home, path.slice(2)) : path))
      .map((path) => (existsSync(path) ? [path, realPathOf(path) ?? path] : []))
      .flatMap((spellings) => (spellings.every(isOutside) ? spellings : []));
  return {
    readable: outermost([
      ...toolchain.readable,
      ...systemSettings(options.allow_network).filter((path) => existsSync(path)),
      ...granted(options.readable_paths),
    ]),
    writable: outermost(granted(options.writable_paths)),
    downloads: toolchain.caches,
    gitFolders,
    outerGitData: outermost([...gitFolders, ...(git ? borrowedObjects(git) : [])]).filter(isOutside),
    variablesFor(folder) {
      // Without mounts a withheld file is seen to exist, and Cargo stops at one that it cannot read. The links lack it.
      const moved = Object.entries(confinement.mounts ? {} : toolchain.withheld);
      return { ...toolchain.variables, ...Object.fromEntries(moved.map(([name, at]) => [name, join(folder, at)])) };
    },
    gradleHome: toolchain.variables.GRADLE_USER_HOME,
    granted: granted([...options.readable_paths, ...options.writable_paths]),
    furnish(folder, files) {
      for (const { name, target } of toolchain.links) {
        const link = join(folder, name);
        mkdirSync(dirname(link), { recursive: true });
        ifReachable(() => symlinkSync(target, link, "junction"));
      }
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
      }
    },
  };
}
