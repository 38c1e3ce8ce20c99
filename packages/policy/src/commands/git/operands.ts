import type { Refusal } from "../../verdict.js";
import type { Context } from "../context.js";
import { resolveReadable } from "../path-arguments.js";

/** An object id where a revision starts, or at the end of `git describe` output. */
const OBJECT_ID = /(?<=^|^\^|\.\.|-g)[0-9a-f]{4,64}(?=$|[\^~:]|\.\.)/gi;
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/** An id says nothing about the file behind it, so git is told to accept it only as a commit. */
export function commitsOnly(revision: string): string {
  return revision.replace(OBJECT_ID, (id) => (id === EMPTY_TREE ? id : `${id}^{commit}`));
}

/** Judges a word that may be a path, a pathspec, a revision, a range, or `revision:path`. */
export function judgeOperand(operand: string, context: Context): Refusal | undefined {
  if (/^:(?:[!^]|\([^)]*exclude)/.test(operand)) return undefined;
  const text = operand.replace(/^:\([^)]*\)/, "");
  for (const side of new Set([text, ...text.split(/(?<![/:]|^)\.{2,3}(?!\/|$)/)])) {
    const [first = "", ...afterColons] = side.split(":");
    const inHistory = afterColons.map((_, at) => afterColons.slice(at).join(":"));
    const refusal = afterColons.length === 0 ? judgePath(first, context) : firstRefusal(inHistory, context);
    if (refusal) return refusal;
  }
  return undefined;
}

function judgePath(path: string, context: Context): Refusal | undefined {
  const found = resolveReadable(path || ".", context);
  return found.ok ? undefined : found;
}

/** Such a path starts at the top of the repository, which may lie above the workspace: try each of its tails. */
function firstRefusal(paths: readonly string[], context: Context): Refusal | undefined {
  for (const path of paths) {
    if (/^\.\.?\//.test(path)) {
      const refusal = judgePath(path, context);
      if (refusal) return refusal;
    }
    const names = path.split("/").filter((name) => name !== "" && name !== "." && name !== "..");
    for (const at of names.keys()) {
      const verdict = context.paths.judgeRead(names.slice(at).join("/"));
      if (!verdict.ok && verdict.code !== "outside_workspace") return verdict;
    }
  }
  return undefined;
}
