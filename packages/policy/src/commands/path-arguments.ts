import { posix } from "node:path";
import { toWorkspacePath } from "../paths/workspace-path.js";
import type { Refusal } from "../verdict.js";
import type { Context } from "./context.js";

/** Outside the workspace, yet ordinary in a command. */
const SYSTEM_PATH =
  /^\/dev\/(?:null|stdout|stderr)$|^\/(?:usr|usr\/local|opt\/homebrew)\/(?:include|lib|lib64|share)(?:\/|$)/;
/** MSBuild switches and Bazel labels start with a slash too. */
const NOT_A_PATH = /^\/[a-z]+:(?!\/)|^\/(?:nologo|restore|m|bl|warnaserror)$|^@?\/\/(?=[\w./-]*(?::|\.\.\.$))/i;
const OUTPUT_OPTION =
  /^-[odB]$|out(?!put-on)|report|dest|junit|profile|log-?file|(?:target|build|cache|results|coverage)-?dir|basetemp/i;
const URL_PART = /\b(?!file:)[a-z][a-z+]{1,15}:\/\/[^\s,]*/gi;
const MAX_PATH_CHARS = 4096;

export function resolveReadable(given: string, context: Context): { ok: true; path: string } | Refusal {
  const anchored = /^(?:[/\\]|~(?:[/\\]|$)|[a-z]:[/\\])/i.test(given);
  const inside = toWorkspacePath(
    context.root,
    anchored || context.workdir === "." ? given : `${context.workdir}/${given}`,
  );
  if (!inside.ok) return inside;
  const verdict = context.paths.judgeRead(inside.path);
  if (!verdict.ok) return verdict;
  context.namedPaths.add(inside.path);
  return inside;
}

/** Refuses an argument that names a path outside the workspace, a secret, or a protected file to write. */
export function judgeArgument(
  arg: string,
  { option = "", rewrites = false }: { option?: string | undefined; rewrites?: boolean },
  context: Context,
): Refusal | undefined {
  const writes = rewrites || OUTPUT_OPTION.test(option);
  for (const candidate of pathsIn(arg, context.root)) {
    const found = resolveReadable(candidate, context);
    if (!found.ok) {
      if (found.code !== "invalid_path") return found;
    } else if (writes && context.paths.isProtected(found.path) && !context.paths.isDependency(found.path)) {
      const verdict = context.paths.judgeWrite(found.path);
      if (!verdict.ok) return verdict;
    }
  }
  return undefined;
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
