import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { type Environment, failure, holdsHome, type Outcome } from "@understudy/base";

const MARKERS = [".git", ".hg", ".svn", "pyproject.toml", "package.json", "go.mod", "Cargo.toml"];
const FIX = "Set DEEPSEEK_MCP_WORKSPACE to the project's folder, or start the host inside it.";

const PINNED_FIX =
  "Name the project's own folder. A host's global MCP file may expand its workspaceFolder variable to home: put the entry in the project's file.";

export interface Root {
  root: string;
  /** How it was found, for people. */
  source: string;
  pinned: boolean;
  warning?: string;
}

function usableFolder(path: string, name: string): Outcome<{ root: string }> {
  try {
    accessSync(path, constants.R_OK);
    if (statSync(path).isDirectory()) return { ok: true, root: realpathSync.native(path) };
    return failure("bad_workspace", `${name} (${path}) is not a folder. ${FIX}`);
  } catch {
    return failure("bad_workspace", `${name} (${path}) does not exist or cannot be read. ${FIX}`);
  }
}

function discover(start: string, startName: string): Outcome<Root> {
  for (let folder = start; !holdsHome(folder); folder = dirname(folder)) {
    const marker = MARKERS.find((name) => existsSync(join(folder, name)));
    if (marker) return { ok: true, root: folder, source: `${marker}, found from ${startName}`, pinned: false };
  }
  if (holdsHome(start)) {
    return failure("bad_workspace", `No workspace: ${startName} (${start}) is no project, and too wide to use. ${FIX}`);
  }
  const warning = `No project marker was found at or above ${start}, so that folder itself is the workspace.`;
  return { ok: true, root: start, source: startName, pinned: false, warning };
}

/** A pinned root that is unusable is an error; it never gives way to a wider folder. */
export function findRoot(pinned: string | undefined, env: Environment): Outcome<Root> {
  if (pinned !== undefined) {
    if (!isAbsolute(pinned)) return failure("bad_workspace", `workspace (${pinned}) is not an absolute path. ${FIX}`);
    const found = usableFolder(pinned, "workspace");
    if (found.ok && holdsHome(found.root)) {
      const cause = `workspace (${found.root}) is your home folder or holds it, and is too wide to use.`;
      return failure("bad_workspace", `${cause} ${PINNED_FIX}`);
    }
    return found.ok ? { ...found, source: "the workspace setting", pinned: true } : found;
  }
  const startName = env.CLAUDE_PROJECT_DIR ? "CLAUDE_PROJECT_DIR" : "the working directory";
  const start = usableFolder(env.CLAUDE_PROJECT_DIR || ".", startName);
  return start.ok ? discover(start.root, startName) : start;
}
