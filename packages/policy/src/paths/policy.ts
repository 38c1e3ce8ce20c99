import type { PathOptions } from "../options.js";
import { quoted, type Refusal, refuse, type Verdict } from "../verdict.js";
import { foldPath, nameMatcher } from "./fold.js";
import {
  DEPENDENCY_ENTRIES,
  DEPENDENCY_FOLDERS,
  GIT_HOOKS,
  PROTECTED_FILES,
  PROTECTED_FOLDERS,
  VCS_FOLDERS,
} from "./names.js";
import { compileScope } from "./scope.js";
import { compileSecrets } from "./secrets.js";
import { toWorkspacePath, UNKNOWN_ROOT } from "./workspace-path.js";

export interface PathPolicySpec {
  /** Where writes may go. Absent means the whole workspace; an empty list permits nothing. */
  scope?: readonly string[] | undefined;
  options?: Partial<PathOptions> | undefined;
  /** Needed only to understand absolute entries in `scope`. */
  root?: string | undefined;
  /** When the workspace is a sub-folder: its path from the root that `options` were written for. */
  base?: string | undefined;
  /** The folder that git takes its hooks from, as a path in the workspace. */
  hooksFolder?: string | undefined;
}

/** Every method takes a path as `toWorkspacePath` returns it. */
export interface PathPolicy {
  judgeRead(path: string): Verdict;
  judgeWrite(path: string): Verdict;
  isSecret(path: string): boolean;
  /** For a path that is known to be a file. It adds names that a folder of source code could have too. */
  isSecretFile(path: string): boolean;
  /** Secret by `extra_secret_paths`. */
  isListedSecret(path: string): boolean;
  isVcsInternal(path: string): boolean;
  /** Runs later with the user's rights, and the scope does not name it literally. */
  isProtected(path: string): boolean;
  isDependency(path: string): boolean;
  inScope(path: string): boolean;
  /** They cover the secret names, exceptions included, but not every name of a copy. Lower case, free of braces, relative to the root. */
  secretGlobs: readonly string[];
  /** Files and folders, at any depth, whatever the scope says: `isProtected` decides for one path. */
  protectedNames: readonly string[];
  /** Protected paths that the scope names literally, and so opens. */
  unlockedPaths: readonly string[];
  /** The entries of the scope that have no wildcard. */
  literalScope: readonly string[];
  /** Where each entry of the scope begins: the entry up to its first name with a wildcard. */
  scopeStems: readonly string[];
  vcsFolders: readonly string[];
  /** The same rules, once the repository has said where its hooks are. */
  withHooksIn(folder: string): PathPolicy;
  /** For a scratch folder: the same secret names, with no scope and no hooks. */
  unscoped(): PathPolicy;
}

const isVcsName = nameMatcher({ folders: VCS_FOLDERS });
const isDependencyName = nameMatcher({ files: DEPENDENCY_ENTRIES, folders: DEPENDENCY_FOLDERS });
const isProtectedName = nameMatcher({ files: PROTECTED_FILES, folders: PROTECTED_FOLDERS });
const isHookName = nameMatcher({ files: GIT_HOOKS });

/** Where the hooks lie in the root itself, the rest of the project stays writable. */
function hooksMatcher(folder: string | undefined): (folded: string) => boolean {
  if (folder === undefined) return () => false;
  if (folder === ".") return (folded) => !/[/.]/.test(folded) && isHookName(folded);
  const start = `${foldPath(folder)}/`;
  return (folded) => `${folded}/`.startsWith(start);
}

export function createPathPolicy(spec: PathPolicySpec = {}): PathPolicy {
  const { scope, options = {}, root, base = "", hooksFolder } = spec;
  const isHook = hooksMatcher(hooksFolder);
  const runsLater = (folded: string) => isProtectedName(folded) || isHook(folded);
  const secrets = compileSecrets(options, base);
  const writable = compileScope(scope ?? ["."], root);
  const unlockedPaths = writable.literalPaths.filter((path) => runsLater(foldPath(path)));
  const policy: PathPolicy = {
    judgeRead: (path) => judge(path, (normal) => readRefusal(policy, normal)),
    judgeWrite: (path) => judge(path, (normal) => readRefusal(policy, normal) ?? writeRefusal(policy, normal, scope)),
    isSecret: (path) => secrets.matches(foldPath(path), false),
    isSecretFile: (path) => secrets.matches(foldPath(path), true),
    isListedSecret: (path) => secrets.isExtra(foldPath(path)),
    isVcsInternal: (path) => isVcsName(foldPath(path)),
    isProtected: (path) =>
      runsLater(foldPath(path)) && !unlockedPaths.some((named) => path === named || path.startsWith(`${named}/`)),
    isDependency: (path) => isDependencyName(foldPath(path)),
    inScope: scope ? writable.includes : () => true,
    secretGlobs: secrets.globs,
    protectedNames: [...PROTECTED_FOLDERS, ...PROTECTED_FILES],
    unlockedPaths,
    literalScope: writable.literalPaths,
    scopeStems: writable.stems,
    vcsFolders: VCS_FOLDERS,
    withHooksIn: (folder) => createPathPolicy({ ...spec, hooksFolder: folder }),
    unscoped: () => createPathPolicy({ options, base }),
  };
  return policy;
}

/** Normalises once more, so that a caller who skipped `toWorkspacePath` still gets a safe answer. */
function judge(path: string, refusalFor: (normal: string) => Refusal | undefined): Verdict {
  const inside = toWorkspacePath(UNKNOWN_ROOT, path);
  return inside.ok ? (refusalFor(inside.path) ?? { ok: true }) : inside;
}

function readRefusal(policy: PathPolicy, path: string): Refusal | undefined {
  if (policy.isVcsInternal(path)) {
    return refuse("vcs_internals", `${quoted(path)} is version-control data. Use a read-only git command instead.`);
  }
  return policy.isSecret(path) ? secretRefusal(path) : undefined;
}

export function secretRefusal(path: string): Refusal {
  return refuse(
    "secret_path",
    `${quoted(path)} may hold secrets. Work without it; the operator can list it in tools.secret_path_exceptions.`,
  );
}

function writeRefusal(policy: PathPolicy, path: string, scope: readonly string[] = []): Refusal | undefined {
  if (policy.isDependency(path)) {
    return refuse("dependency_path", `${quoted(path)} belongs to installed packages. Change the project's own files.`);
  }
  if (policy.isProtected(path)) {
    return refuse(
      "protected_path",
      `${quoted(path)} runs later with the user's rights, so it is writable only when the scope names it literally, without wildcards. Report the change that it needs.`,
    );
  }
  if (policy.inScope(path)) return undefined;
  const shown = scope.slice(0, 8).map(quoted).join(", ") + (scope.length > 8 ? ", …" : "");
  return refuse(
    "out_of_scope",
    `${quoted(path)} is outside the scope (${shown || "empty"}). Stay within it, or report the change that is needed.`,
  );
}
