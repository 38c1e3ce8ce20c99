import { chmodSync, constants, copyFileSync, readlinkSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { statOf } from "@understudy/base";
import { isLink, modeOf, type Stamp, timeOf } from "./stamp.js";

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

/** Writes new bytes with the mode and time of the file that they replace. */
export function writeMoved(file: string, bytes: Buffer, stamp: Stamp): void {
  writeFileSync(file, bytes, { flag: "wx" });
  chmodSync(file, modeOf(stamp));
  setTime(file, timeOf(stamp));
}
