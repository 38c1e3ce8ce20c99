import {
  chmodSync,
  constants,
  copyFileSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { statOf } from "@understudy/base";
import { parentOf } from "../../project/project.js";
import { isBuildFolder } from "./lending.js";
import { closest } from "./names.js";
import type { Move } from "./relocate.js";
import type { Snapshot } from "./snapshot.js";
import { isLink, modeOf, readInPieces, type Stamp, sizeOf, timeOf } from "./stamp.js";

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;
/** Where installers write absolute paths: launchers, editable installs and package managers' notes. */
const HOLDS_PATHS =
  /(?:^|\/)(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/(?:_+editable[^/]*\.py|direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$|node_modules\/\.(?!pnpm\/)/;
/** Cargo does not notice that one of these is missing. */
const BUILD_SCRIPT_OUTPUT = /\/build\/[^/]+\/out\//;
const MAX_REWRITTEN_BYTES = 8 * 1024 * 1024;

export const isInstalled = (path: string): boolean => INSTALLED.test(path);

export const setTime = (file: string, timeMs: number): void => utimesSync(file, timeMs / 1000, timeMs / 1000);

/** `source` leads to the same thing as `target`. Windows lets everybody make a junction, but only to a folder. */
export const link = (target: string, source: string, to: string): void =>
  symlinkSync(target, to, process.platform === "win32" && statOf(source)?.isDirectory() ? "junction" : "file");

/** Copies a file or link with its mode and time. */
export function copyEntry(from: string, to: string, stamp: Stamp): void {
  if (isLink(stamp)) {
    symlinkSync(readlinkSync(from, "buffer"), to);
    return;
  }
  copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  setTime(to, timeOf(stamp));
}

export function writeMoved(file: string, bytes: Buffer, stamp: Stamp): void {
  writeFileSync(file, bytes, { flag: "wx" });
  chmodSync(file, modeOf(stamp));
  setTime(file, timeOf(stamp));
}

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

function holdsText(file: string, text: string): boolean {
  const wanted = Buffer.from(text);
  let tail = Buffer.alloc(0);
  let isFound = false;
  readInPieces(file, (piece) => {
    isFound = piece.includes(wanted) || Buffer.concat([tail, piece.subarray(0, wanted.length)]).includes(wanted);
    tail = Buffer.from(piece.subarray(-wanted.length));
    return isFound;
  });
  return isFound;
}
