import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, mkdirSync, rmdirSync, rmSync, unlinkSync } from "node:fs";
import { forEachPaced, isSystemError } from "@understudy/base";
import { findSystemProgram } from "../../toolchain/system.js";

/** What is shown at a path in place of the project's own. A `file` may be a link, and is never written again. */
export type Shown = { kind: "file"; file: string } | { kind: "folder"; mode: number } | { kind: "nothing" };

/** By path from the top, each folder before what it holds. */
export type Plan = ReadonlyMap<string, Shown>;

/** The folder that lies between the project and a command's own writes. All of a job's layers take turns with it. */
export interface Cover {
  folder: string;
  /** Changes only what differs from the last plan. */
  show(plan: Plan): Promise<void>;
}

const isSame = (a: Shown, b: Shown | undefined): boolean =>
  a.kind === "file" ? b?.kind === "file" && a.file === b.file : a.kind === b?.kind;

export function createCover(folder: string): Cover {
  const present = new Map<string, Shown>();
  const whiteout = `${folder}-whiteout`;
  mkdirSync(folder);

  /** To an overlay, the device 0:0 means "nothing here". Node cannot make one, so one is linked many times. */
  function linkWhiteout(path: string): void {
    try {
      linkSync(whiteout, path);
    } catch (error) {
      if (!isSystemError(error) || !["ENOENT", "EMLINK"].includes(error.code)) throw error;
      rmSync(whiteout, { force: true });
      // A failure shows in the link that follows.
      const script = '"$0" "$1" c 0 0 || :';
      execFileSync("/bin/sh", ["-c", script, findSystemProgram("mknod") ?? "mknod", whiteout], { env: {} });
      linkSync(whiteout, path);
    }
  }

  return {
    folder,
    async show(plan) {
      await forEachPaced([...present].reverse(), ([path, shown]) => {
        if (isSame(shown, plan.get(path))) return;
        (shown.kind === "folder" ? rmdirSync : unlinkSync)(`${folder}/${path}`);
        present.delete(path);
      });
      await forEachPaced(plan, ([path, shown]) => {
        if (present.has(path)) return;
        const at = `${folder}/${path}`;
        if (shown.kind === "file") linkSync(shown.file, at);
        else if (shown.kind === "nothing") linkWhiteout(at);
        else {
          mkdirSync(at);
          chmodSync(at, (shown.mode & 0o7777) | 0o700);
        }
        present.set(path, shown);
      });
    },
  };
}
