import { isAbsolute, join, resolve } from "node:path";
import { entryAt, isWithin, type Outcome, relativeName } from "@understudy/base";
import { openJournal, openTree } from "@understudy/changes";
import type { Scratch } from "@understudy/confinement";
import type { PathPolicy } from "@understudy/policy";
import { SCRATCH_NAME } from "../commands/runner.js";
import type { Files } from "../workspace/files.js";
import { relativeName as nameInRoot } from "../workspace/locate.js";
import { recallReads } from "../workspace/memory.js";
import { openRepository } from "../workspace/repository.js";
import { treeAround } from "./tree-around.js";

export interface EnclosingFolder {
  /** A real path. */
  root: string;
  /** For paths relative to it. It must permit no write. */
  paths: PathPolicy;
}

/** Finds the folder that a path belongs to. Outside the workspace, `base` is the model's name for that folder. */
export type RoutePath = (given: string) => { files: Files; path: string; base?: string };

const SCRATCH_PREFIX = /^\$(?:TMPDIR|\{TMPDIR\})(?:\/+|$)/;

export function createPathRouter(
  files: Files,
  around: {
    enclosing: EnclosingFolder | undefined;
    scratch: (() => Outcome<Scratch>) | undefined;
    privateFolder: string;
  },
): RoutePath {
  const { enclosing, privateFolder } = around;
  const byRoot = new Map<string, Files>();

  function filesOf(root: string, own: () => Pick<Files, "tree" | "paths" | "repository">): Files {
    const known = byRoot.get(root);
    if (known) return known;
    const { tree, paths, repository } = own();
    const journal = openJournal({ tree, folder: join(privateFolder, `journal-${byRoot.size}`) });
    const made = {
      ...files,
      root,
      rootAliases: [],
      tree,
      journal,
      paths,
      writes: { count: 0, failures: files.writes.failures },
      ...recallReads(),
      repository,
    };
    byRoot.set(root, made);
    return made;
  }

  function inScratch(given: string): ReturnType<RoutePath> | undefined {
    const scratch = SCRATCH_PREFIX.test(given) || isAbsolute(given) ? around.scratch?.() : undefined;
    if (!scratch?.ok) return undefined;
    const absolute = resolve(scratch.shownAt, given.replace(SCRATCH_PREFIX, ""));
    if (!isWithin(absolute, scratch.shownAt)) return undefined;
    const path = relativeName(scratch.shownAt, absolute);
    // Commands may see the scratch folder as /tmp, but a name in the real /tmp most likely means that one.
    const isReal =
      scratch.shownAt !== scratch.folder &&
      isAbsolute(given) &&
      entryAt(join(scratch.shownAt, path.split("/")[0] ?? ""));
    if (isReal && !entryAt(join(scratch.folder, path))?.isFile()) return undefined;
    const own = () => ({ tree: openTree(scratch.folder), paths: files.paths.unscoped(), repository: undefined });
    return { files: filesOf(scratch.folder, own), path, base: SCRATCH_NAME };
  }

  function inEnclosing(given: string): ReturnType<RoutePath> | undefined {
    const absolute = resolve(files.root, given);
    if (!enclosing || !isWithin(absolute, enclosing.root)) return undefined;
    const path = relativeName(enclosing.root, absolute);
    return {
      files: filesOf(enclosing.root, () => ({
        tree: treeAround(enclosing.root, files.tree),
        paths: enclosing.paths,
        repository: openRepository(enclosing.root, files.env),
      })),
      path,
      base: relativeName(files.root, enclosing.root),
    };
  }

  return (given) => {
    const own = { files, path: given };
    if (SCRATCH_PREFIX.test(given)) return inScratch(given) ?? own;
    const named = nameInRoot(files, given);
    return named.ok || named.code !== "outside_workspace" ? own : (inEnclosing(given) ?? inScratch(given) ?? own);
  };
}
