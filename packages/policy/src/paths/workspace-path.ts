import path from "node:path";
import { quoted, type Refusal, refuse } from "../verdict.js";

const MAX_PATH_CHARS = 4096;
const WINDOWS_ABSOLUTE = /^(?:[a-z]:[/\\]|\\\\)/i;

/** Stands in when the root is not known: no absolute path lies under it. */
export const UNKNOWN_ROOT = "/\0";

/** The path relative to `root`, with `/`, and `.` for the root itself. Lexical: links are the caller's to resolve. */
export function toWorkspacePath(root: string, given: string): { ok: true; path: string } | Refusal {
  if (given === "") return refuse("invalid_path", "the path is empty. Give a path relative to the workspace root.");
  if (given.length > MAX_PATH_CHARS) {
    return refuse("invalid_path", `the path is longer than ${MAX_PATH_CHARS} characters. Give a shorter one.`);
  }
  if (given.includes("\0") || !given.isWellFormed()) {
    return refuse("invalid_path", `${quoted(given)} holds a character that no file name can have. Remove it.`);
  }
  const onWindows = WINDOWS_ABSOLUTE.test(root);
  const rules = onWindows ? path.win32 : path.posix;
  const spelled = given.replaceAll("\\", "/");
  const relative = rules.relative(root, rules.resolve(root, spelled)).replaceAll("\\", "/");
  const foreign = /^~(?:\/|$)/.test(spelled) || (!onWindows && WINDOWS_ABSOLUTE.test(given));
  if (foreign || relative === ".." || relative.startsWith("../") || rules.isAbsolute(relative)) {
    return outsideWorkspace(given);
  }
  return { ok: true, path: relative || "." };
}

function outsideWorkspace(given: string): Refusal {
  return refuse("outside_workspace", `${quoted(given)} is outside the workspace. Use a path relative to its root.`);
}
