import { readFileSync } from "node:fs";
import { parentOf } from "../../project/project.js";
import { closest } from "./ancestors.js";
import { isBuildFolder } from "./lending.js";
import type { Move } from "./move.js";
import { holdsText } from "./scan.js";
import type { Snapshot } from "./snapshot.js";
import { type Stamp, sizeOf } from "./stamp.js";

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;
/** Where installers write absolute paths: launchers, editable installs and package managers' notes. */
const HOLDS_PATHS =
  /(?:^|\/)(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/(?:_+editable[^/]*\.py|direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$|node_modules\/\.(?!pnpm\/)/;
/** Cargo does not notice that one of these is missing. */
const BUILD_SCRIPT_OUTPUT = /\/build\/[^/]+\/out\//;
const MAX_REWRITTEN_BYTES = 8 * 1024 * 1024;

export const isInstalled = (path: string): boolean => INSTALLED.test(path);

/**
 * What a mirror at its own path must hold in the place of a generated file: other bytes, or null for a build product
 * that names the original and cannot be rewritten. Undefined when a plain copy will do. Source is never rewritten,
 * since git would show the difference and a command could land it.
 */
export function relocateGenerated(
  path: string,
  stamp: Stamp,
  move: Move,
  project: Pick<Snapshot, "get">,
): Buffer | null | undefined {
  if (isInstalled(path) && !HOLDS_PATHS.test(path)) return undefined;
  const from = `${move.from}/${path}`;
  const bytes = sizeOf(stamp) <= MAX_REWRITTEN_BYTES ? readFileSync(from) : undefined;
  if (bytes && !bytes.includes(0)) return move.bytes(bytes);
  const isRebuilt =
    !BUILD_SCRIPT_OUTPUT.test(path) && closest(parentOf(path), (folder) => isBuildFolder(folder, project));
  return isRebuilt && (bytes ? bytes.includes(move.from) : holdsText(from, move.from)) ? null : undefined;
}
