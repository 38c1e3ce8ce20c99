import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { findGit, isWithin, relativeName } from "@understudy/base";
import { nameOf, parentOf } from "../../project/project.js";
import { closest, liesIn } from "./ancestors.js";
import { readRepository, writePrivateGit } from "./private-git.js";
import type { Project } from "./project.js";
import type { MirrorSpec } from "./spec.js";
import type { Tree } from "./tree.js";

/** The private git folders of the project, its submodules and the clones inside it. */
export interface Repositories {
  /** Takes the paths that have changed in the project. */
  discover(paths: Iterable<string>): void;
  holds(path: string): boolean;
  /** Takes a path that has changed in the mirror. Says whether it is in a private git folder, which is then made again. */
  noteChange(path: string): boolean;
  /** Gives the real object stores that the private folders depend on. */
  update(hidden: ReadonlySet<string>): Promise<string[]>;
}

export function openRepositories(spec: MirrorSpec, project: Project, tree: Tree): Repositories {
  /** The signature that each private folder was made from. */
  const made = new Map<string, string | undefined>();
  const git = findGit(spec.top, spec.env);
  const discover = (paths: Iterable<string>) => {
    for (const path of paths) if (nameOf(path) === ".git" && !made.has(path)) made.set(path, undefined);
  };
  discover(project.snapshot.named(".git"));
  const folderOf = (path: string) => (path.includes(".git") ? closest(path, (at) => made.has(at)) : undefined);
  return {
    discover,
    holds: (path) => folderOf(path) !== undefined,
    noteChange(path) {
      const folder = folderOf(path);
      if (folder) made.set(folder, undefined);
      return folder !== undefined;
    },
    async update(hidden) {
      const stores = new Set<string>();
      for (const [path, signature] of made) {
        const isShown = project.snapshot.get(path) && !liesIn(path, hidden) && tree.hasFolder(parentOf(path));
        const repository = isShown ? readRepository(join(spec.top, parentOf(path))) : undefined;
        for (const store of repository?.objects ?? []) stores.add(store);
        if (repository && repository.signature === signature && tree.hasFolder(path)) continue;
        tree.remove(path);
        if (!project.snapshot.get(path)) made.delete(path);
        if (!repository) continue;
        await writePrivateGit(tree.locate(path), repository, git);
        if (path === ".git") excludeLent(tree.locate(repository.own === repository.common ? path : ".git/common"));
        tree.noteAll(path);
        made.set(path, repository.signature);
      }
      const inside = spec.mounts ? [...stores].filter((store) => isWithin(store, spec.top)) : [];
      for (const store of inside) tree.makeFolder(relativeName(spec.top, store));
      return [...stores];
    },
  };

  /** An ignore rule for a folder does not match the link that stands for it. */
  function excludeLent(gitFolder: string): void {
    mkdirSync(join(gitFolder, "info"), { recursive: true });
    const rules = project.lent().map((path) => `\n/${path.replace(/[[\]*?\\ ]/g, "\\$&")}\n`);
    appendFileSync(join(gitFolder, "info", "exclude"), rules.join(""));
  }
}
