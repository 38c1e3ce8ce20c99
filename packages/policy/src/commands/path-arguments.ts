import { posix } from "node:path";
import { toWorkspacePath } from "../paths/workspace-path.js";
import type { Refusal } from "../verdict.js";
import { type Context, UNKNOWN } from "./context.js";

/** Outside the workspace, yet ordinary in a command. */
const SYSTEM_PATH =
  /^\/dev\/(?:null|stdout|stderr)$|^\/(?:usr|usr\/local|opt\/homebrew)\/(?:include|lib|lib64|share)(?:\/|$)/;
/** MSBuild switches and Bazel labels start with a slash too. */
const NOT_A_PATH = /^\/[a-z]+:(?!\/)|^\/(?:nologo|restore|m|bl|warnaserror)$|^@?\/\/(?=[\w./-]*(?::|\.\.\.$))/i;
const OUTPUT_OPTION =
  /^-[odB]$|out(?!put-on)|report|dest|junit|profile|log-?file|(?:target|build|cache|results|coverage)-?dir|basetemp/i;
const LOADS_VARIABLES = /^--env-?file/;
const TEMPORARY = /^\/(?:private\/)?(?:tmp|var\/tmp|var\/folders)\//;
const URL_PART = /\b(?!file:)[a-z][a-z+]{1,15}:\/\/[^\s,]*/gi;
const MAX_PATH_CHARS = 4096;

/** Where the path leads: relative to the root or, when confined, perhaps outside it. */
export function resolveReadable(given: string, context: Context): { ok: true; path: string } | Refusal {
  const spelled = fromWorkdir(given, context);
  const isUnknown = spelled.startsWith(UNKNOWN);
  const inside = toWorkspacePath(context.root, spelled);
  if (context.confined && (isUnknown || (!inside.ok && inside.code === "outside_workspace"))) {
    // The confinement decides what exists out there, but it shows a repository's tracked secrets.
    const path = isUnknown || spelled.startsWith("~") ? spelled : posix.resolve(context.root, spelled);
    const inTop = toWorkspacePath(context.top, path);
    const verdict = context.paths.judgeRead(inTop.ok ? inTop.path : path.replace(/^[~/]+/, "") || ".");
    if (!verdict.ok && verdict.code !== "outside_workspace") return verdict;

    return { ok: true, path: inTop.ok && !isUnknown ? posix.relative(context.root, path) : path };
  }
  if (!inside.ok) return inside;
  const verdict = context.paths.judgeRead(inside.path);
  if (!verdict.ok) return verdict;
  context.namedPaths.add(inside.path);
  return inside;
}

/** Moves the working folder, as `cd` to each in turn would. */
export function enterFolders(folders: readonly string[], context: Context): Refusal | undefined {
  for (const folder of folders) {
    const entered = resolveReadable(folder || ".", context);
    if (!entered.ok) return entered;
    context.workdir = entered.path;
  }
  return undefined;
}

function fromWorkdir(given: string, { workdir }: Context): string {
  const anchored = /^(?:[/\\]|~(?:[/\\]|$)|[a-z]:[/\\])/i.test(given) || given.startsWith(UNKNOWN);
  return anchored || workdir === "." ? given : `${workdir}/${given}`;
}

/** Whether a path that `resolveReadable` returned lies in the workspace, or in the repository around it. */
export const isInside = (path: string): boolean => !/^[/~]/.test(path) && !path.startsWith(UNKNOWN);

/** Whether the path is in a temporary folder or in one that the script computes, where files are the worker's own. */
export function isScratch(given: string, context: Context): boolean {
  const spelled = posix.normalize(fromWorkdir(given, context));
  if (spelled.startsWith(UNKNOWN) || (context.scratch && spelled.startsWith(`${context.scratch}/`))) return true;
  return TEMPORARY.test(spelled) && !toWorkspacePath(context.top, spelled).ok;
}

/**
 * Refuses an argument that names a secret. Under the strict rules, also one that names a path outside the workspace,
 * or a protected file to write.
 */
export function judgeArgument(
  arg: string,
  { option = "", rewrites = false }: { option?: string | undefined; rewrites?: boolean },
  context: Context,
): Refusal | undefined {
  if (context.confined && LOADS_VARIABLES.test(option)) return undefined;
  const writes = !context.confined && (rewrites || OUTPUT_OPTION.test(option));
  for (const candidate of pathsIn(arg, context.root)) {
    const refusal = judgeFile(candidate, writes, context);
    if (refusal) return refusal;
  }
  return undefined;
}

export function judgeFile(given: string, writes: boolean, context: Context): Refusal | undefined {
  if (context.confined && isScratch(given, context)) return undefined;
  const found = resolveReadable(given, context);
  if (!found.ok) return found.code === "invalid_path" ? undefined : found;
  const { paths } = context;
  if (!writes || !isInside(found.path) || !paths.isProtected(found.path) || paths.isDependency(found.path)) {
    return undefined;
  }
  const verdict = paths.judgeWrite(found.path);
  return verdict.ok ? undefined : verdict;
}

/** Paths hide behind `-I`, `@`, `key=`, `format:` and `file://`, and in lists. */
function pathsIn(arg: string, root: string): string[] {
  const text =
    arg
      .replace(NOT_A_PATH, "")
      .replace(URL_PART, "")
      .replace(/file:\/\//gi, "")
      .split("::")[0] ?? "";
  // The root's own name may hold a separator of lists.
  const parts = text.replaceAll(root, "\0").split(/[=,;]|(?<!(?:^|[=,;])[a-z]):|:(?![/\\])/i);
  return parts
    .map((part) =>
      part
        .replace(/^(?:-isystem|-[a-z](?=[./~\0])|@)/i, "")
        .replace(/^["']|["']$/g, "")
        .replaceAll("\0", () => root),
    )
    .filter((part) => part !== "" && part.length <= MAX_PATH_CHARS && !part.startsWith("-") && part !== "process.env")
    .filter((part) => !/^\\[^\\]/.test(part) && !SYSTEM_PATH.test(posix.normalize(part)));
}
