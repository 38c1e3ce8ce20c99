import { join } from "node:path";
import { fieldsOf, findGit, runGit } from "@understudy/base";
import { childOf, nameOf, parentOf } from "../../project/project.js";
import { closest } from "./ancestors.js";
import type { Snapshot } from "./snapshot.js";
import type { MirrorSpec } from "./spec.js";

const MAX_PATHSPECS = 100;
/** For a project without git. */
const USUAL_OUTPUT = /^(?:build|dist|out|target|obj|coverage|\.next|\.gradle|__pycache__)$|\.(?:[oad]|so|class|pyc)$/;

/** Of these paths in the project, those that git ignores, or ignored folders that hold them. */
export async function findIgnored(paths: readonly string[], project: Snapshot, spec: MirrorSpec): Promise<Set<string>> {
  const byRepository = new Map<string, string[]>();
  for (const path of paths) {
    const repository = closest(parentOf(path), (folder) => project.get(`${folder}/.git`) !== undefined) ?? "";
    const group = byRepository.get(repository) ?? [];
    byRepository.set(repository, group);
    group.push(path);
  }
  const looksGenerated = (path: string) =>
    USUAL_OUTPUT.test(nameOf(path)) ||
    ["CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg"].some((sign) => project.get(`${path}/${sign}`)) ||
    nameOf(path) === "node_modules";
  const ignored = new Set<string>();
  for (const [repository, group] of byRepository) {
    const names = group.map((path) => path.slice(repository ? repository.length + 1 : 0));
    const listed = project.get(childOf(repository, ".git")) && (await askGit(repository, names, spec));
    const found = listed
      ? fieldsOf(listed).map((name) => childOf(repository, name.replace(/\/$/, "")))
      : group.flatMap((path) => closest(path, looksGenerated) ?? []);
    for (const path of found) ignored.add(path);
  }
  return ignored;
}

function askGit(repository: string, names: readonly string[], { top, env }: MirrorSpec) {
  const git = findGit(top, env);
  // Some versions of git fail when `--directory` meets a path inside an ignored folder.
  const which = names.length > MAX_PATHSPECS ? ["--directory"] : ["--", ...names];
  const args = ["--literal-pathspecs", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", ...which];
  return git && runGit({ ...git, cwd: join(top, repository) }, args);
}
