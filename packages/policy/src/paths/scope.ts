import { globProblem } from "../glob-limits.js";
import { quoted, type Refusal, refuse, type Verdict } from "../verdict.js";
import { compileGlob, expandBraces, hasWildcard } from "./glob.js";
import { toWorkspacePath, UNKNOWN_ROOT } from "./workspace-path.js";

const MAX_SCOPE_ENTRIES = 1000;

interface Entry {
  ok: true;
  excludes: boolean;
  /** Normalised and free of braces. */
  globs: string[];
  folderOnly: boolean;
}

export interface Scope {
  includes(path: string): boolean;
  /** The entries that have no wildcard. */
  literalPaths: string[];
  /** Each entry up to its first name with a wildcard. */
  stems: string[];
}

/** With `root`, absolute entries inside it are accepted too. */
export function checkScope(scope: readonly string[], root?: string): Verdict {
  if (scope.length > MAX_SCOPE_ENTRIES) {
    return refuse("invalid_scope", `the scope has more than ${MAX_SCOPE_ENTRIES} entries. Name folders or globs.`);
  }
  return scope.map((entry) => parseEntry(entry, root)).find((entry) => !entry.ok) ?? { ok: true };
}

/** An entry that `checkScope` refuses permits nothing. */
export function compileScope(scope: readonly string[], root?: string): Scope {
  const entries = scope.map((entry) => parseEntry(entry, root)).filter((entry) => entry.ok);
  const including = entries.filter((entry) => !entry.excludes);
  const included = including.flatMap(compileEntry);
  const excluded = entries.filter((entry) => entry.excludes).flatMap(compileEntry);
  return {
    includes(path) {
      const names = path.normalize("NFC").split("/");
      return included.some((test) => test(names)) && !excluded.some((test) => test(names));
    },
    literalPaths: including.flatMap((entry) => entry.globs).filter((glob) => !hasWildcard(glob)),
    stems: including
      .flatMap((entry) => entry.globs)
      .map((glob) => {
        const names = glob.split("/");
        const wild = names.findIndex(hasWildcard);
        return wild < 0 ? glob : names.slice(0, wild).join("/") || ".";
      }),
  };
}

function parseEntry(given: string, root = UNKNOWN_ROOT): Entry | Refusal {
  const invalid = (problem: string) =>
    refuse("invalid_scope", `the scope entry ${quoted(given)} ${problem}. Use paths or globs such as "src/**".`);
  const excludes = given.startsWith("!");
  const text = given
    .slice(excludes ? 1 : 0)
    .trim()
    .normalize("NFC");
  const problem = globProblem(text);
  if (problem) return invalid(problem);
  // A backslash separates names, except where it escapes a pair of brackets.
  const spelled = (/\\[\])]/.test(text) ? text.replace(/\\([[\]()])/g, "$1") : text).replaceAll("\\", "/");
  if (/[!+*?@]\([^)]*\|/.test(spelled) || spelled.includes("!(")) return invalid("is an extended glob; write {a,b}");
  const globs: string[] = [];
  for (const glob of expandBraces(spelled)) {
    const inside = toWorkspacePath(root, glob || ".");
    if (!inside.ok) return invalid("is not a path relative to the workspace root and inside it");
    globs.push(inside.path);
  }
  return { ok: true, excludes, globs, folderOnly: spelled.endsWith("/") };
}

function compileEntry({ globs, folderOnly }: Entry) {
  return globs.map((glob) => {
    if (glob === ".") return () => true;
    const mayBeFolder = folderOnly || !hasWildcard(glob.slice(glob.lastIndexOf("/") + 1));
    return compileGlob(mayBeFolder ? `${glob}/**` : glob);
  });
}
