import { isAbsolute } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { checkScope, createPathPolicy, globProblem } from "@understudy/policy";
import type { Files } from "../workspace/files.js";
import { relativeName } from "../workspace/locate.js";

export interface FileFilter {
  /** Globs on the file's own name, for ripgrep to apply. None means any name. */
  names: string[];
  /** The folders, from the root down, under which every match lies. */
  stem: string[];
  /** Judges what ripgrep lets through, by its path from the root. */
  accepts(path: string): boolean;
  /** Judges any path in the folder, its name included. */
  matches(path: string): boolean;
}

/** A name that ripgrep and the policy's globs read in the same way. */
const PLAIN_NAME = /^(?:[\w.*?-]|\{[\w.*?-]+(?:,[\w.*?-]+)+\})+$/;

const PLAIN_FOLDERS = /^(?:\w[\w.-]*\/)+(?!.*\.\.)/;

export function scopeFilter(scope?: readonly string[], root?: string): FileFilter {
  const accepts = scope ? createPathPolicy({ scope, root }).inScope : () => true;
  return { names: [], stem: [], accepts, matches: accepts };
}

/** A glob relative to `folder`. Without a `/` it matches at any depth; a leading `!` turns it round. */
export function globFilter(files: Files, given: string, folder: string): Outcome<FileFilter> {
  const negated = given.startsWith("!");
  const pattern = normalise(files, given.slice(negated ? 1 : 0));
  const problem = globProblem(pattern) ?? (checkScope([pattern]).ok ? undefined : "is not a plain glob inside `path`");
  if (problem) {
    return failure("bad_glob", `Refused: the glob ${problem}. Use one such as src/**/*.{ts,tsx} in the workspace.`);
  }
  const slash = pattern.lastIndexOf("/") + 1;
  const name = pattern.slice(slash);
  const byFolder = !negated && PLAIN_NAME.test(name);
  const anyName = /^\*+$/.test(name);
  const glob = byFolder && !anyName ? `${pattern.slice(0, slash)}*` : pattern;
  const prefix = folder === "." ? "" : `${folder}/`;
  const matcherOf = (wanted: string) => {
    // Models often repeat `path` at the start of the glob.
    const { accepts } = scopeFilter(
      prefix && wanted.startsWith(prefix) ? [wanted, wanted.slice(prefix.length)] : [wanted],
    );
    return (path: string) => accepts(path.slice(prefix.length)) !== negated;
  };
  const matches = matcherOf(pattern);
  const stem = negated || prefix ? [] : (PLAIN_FOLDERS.exec(pattern)?.[0].split("/").slice(0, -1) ?? []);
  if (!byFolder) return { ok: true, names: [], stem, accepts: matches, matches };
  const names = anyName ? [] : [name];
  return { ok: true, names, stem, accepts: glob === "**/*" ? () => true : oncePerFolder(matcherOf(glob)), matches };
}

function normalise(files: Files, given: string): string {
  const inside = isAbsolute(given) ? relativeName(files, given) : undefined;
  if (inside?.ok) return inside.path.includes("/") ? inside.path : `./${inside.path}`;
  if (given.endsWith("/")) return `${given}**`;
  const listed = globsListedIn(given);
  if (listed?.some((glob) => glob.includes("/"))) return `{${listed.map((glob) => normalise(files, glob)).join()}}`;
  if (given.includes("/") || given.trim() === "") return given;
  return `**/${listed ? `{${listed.join()}}` : given}`;
}

/** Models give several globs as `*.js,*.ts`, `*.js *.ts` or `*.js|*.ts`. A name may hold these signs too, so each part needs a `*`. */
function globsListedIn(given: string): string[] | undefined {
  const parts = given.split(/(?:, ?|[ |;])(?![^{(]*[})])/);
  const isList = parts.every((part) => part.includes("*")) || /^\*[^{}/]*,[^/]*$/.test(given);
  return parts.length > 1 && isList ? parts : undefined;
}

/** Ripgrep lists a folder's files mostly together, so the last verdict is nearly always the one needed. */
function oncePerFolder(matches: (path: string) => boolean): (path: string) => boolean {
  let last: { folder: string; verdict: boolean } | undefined;
  return (path) => {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    if (last?.folder !== folder) last = { folder, verdict: matches(path) };
    return last.verdict;
  };
}
