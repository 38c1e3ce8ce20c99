import { mkdirSync, rmdirSync, unlinkSync } from "node:fs";
import { ifReachable } from "@understudy/base";

/** A file in the cover of a job's first command, gone before that command starts. */
export const TRIAL_NAME = ".understudy-trial";

/** Mounting succeeds on disks that lack whiteouts or attributes, and then these steps fail. */
export function tryOverlay(merged: string): string | undefined {
  const path = `${merged}/${TRIAL_NAME}`;
  const works = ifReachable(() => {
    unlinkSync(path);
    mkdirSync(path);
    rmdirSync(path);
    return true;
  });
  return works ? undefined : "the disk of the state folder cannot hold an overlay's changes";
}
