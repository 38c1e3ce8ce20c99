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
import { parentOf } from "../../project/project.js";
import { isBuildFolder } from "./lending.js";
import { closest } from "./names.js";
import { type Move, relocateLink } from "./relocate.js";
import type { Snapshot } from "./snapshot.js";
import { isLink, modeOf, readInPieces, type Stamp, sizeOf, timeOf } from "./stamp.js";

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;
/** Where installers write absolute paths: launchers, editable installs and package managers' notes. */
const HOLDS_PATHS =
  /(?:^|\/)(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/(?:_+editable[^/]*\.py|direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$|node_modules\/\.(?!pnpm\/)/;
export const MAX_REWRITTEN_BYTES = 8 * 1024 * 1024;

export const isInstalled = (path: string): boolean => INSTALLED.test(path);

export const setTime = (file: string, timeMs: number): void => utimesSync(file, timeMs / 1000, timeMs / 1000);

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

export interface RelocatedCopy {
  path: string;
  from: string;
  to: string;
  stamp: Stamp;
  /** Source is never rewritten, since git would show the difference and a command could land it. */
  isGenerated: boolean;
}

/** Whether a copy of this file may need more than its bytes. */
export const mayHoldPaths = (path: string): boolean => !isInstalled(path) || HOLDS_PATHS.test(path);

/** Copies to a mirror at its own path. Build products that name the original and cannot be rewritten are left out. */
export function copyRelocated(copy: RelocatedCopy, move: Move, project: Snapshot): void {
  const { path, from, to, stamp } = copy;
  if (isLink(stamp)) {
    symlinkSync(relocateLink(path, readlinkSync(from), move), to);
    return;
  }
  if (copy.isGenerated && mayHoldPaths(path)) {
    const bytes = sizeOf(stamp) <= MAX_REWRITTEN_BYTES ? readFileSync(from) : undefined;
    const isText = bytes !== undefined && !bytes.includes(0);
    const moved = isText && move.bytes(bytes);
    if (moved) {
      writeMoved(to, moved, stamp);
      return;
    }
    const isRebuilt = !isText && closest(parentOf(path), (folder) => isBuildFolder(folder, project));
    if (isRebuilt && (bytes ? bytes.includes(move.from) : holdsText(from, move.from))) return;
  }
  copyEntry(from, to, stamp);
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
