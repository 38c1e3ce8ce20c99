import { chmodSync, lstatSync, readdirSync } from "node:fs";
import { entryAt, forEachPaced } from "@understudy/base";
import { childOf, type Project } from "../../project/project.js";
import type { LayerChange } from "../layer.js";
import type { Shown } from "./cover.js";
import { areAlike } from "./files.js";
import type { viewOf } from "./plan.js";

const NOTHING: Shown = { kind: "nothing" };

export interface Writes {
  /** All that the command left, installed packages and files that were only touched included. */
  left: Map<string, Shown>;
  changes: LayerChange[];
  removedFolders: string[];
}

/** Reads what one command wrote from its upper folder. It follows no link there. */
export async function readUpper(
  { upper, merged }: { upper: string; merged: string },
  before: ReturnType<typeof viewOf>,
  project: Pick<Project, "isDependency" | "isVcsInternal">,
): Promise<Writes> {
  const writes: Writes = { left: new Map(), changes: [], removedFolders: [] };
  const report = (path: string, file: string | null) => {
    if (!project.isDependency(path)) writes.changes.push({ path, file });
  };

  function remove(path: string, was: Shown): void {
    if (was.kind === "nothing") return;
    writes.left.set(path, NOTHING);
    if (project.isVcsInternal(path)) return;
    if (was.kind === "file") {
      report(path, null);
      return;
    }
    if (!project.isDependency(childOf(path, "x"))) writes.removedFolders.push(path);
    for (const name of before.namesAt(path)) remove(childOf(path, name), before.shownAt(childOf(path, name)));
  }

  /** A folder that was removed and made again hides all that it held, and only an attribute that Node cannot read says so. */
  function removeIfRemade(folder: string, written: ReadonlySet<string>): void {
    const others = before.namesAt(folder).flatMap((name) => (written.has(name) ? [] : childOf(folder, name)));
    if (others.some((path) => entryAt(`${merged}/${path}`))) return;
    for (const path of others) remove(path, before.shownAt(path));
  }

  const pending: { path: string; was: Shown }[] = [{ path: "", was: { kind: "folder", mode: 0 } }];
  await forEachPaced(pending, ({ path, was }) => {
    const file = `${upper}/${path}`;
    // A name that is not UTF-8 cannot be found again.
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return;
    if (stats.isDirectory()) {
      if ((stats.mode & 0o700) !== 0o700) chmodSync(file, stats.mode | 0o700);
      const names = readdirSync(file);
      if (was.kind === "folder") removeIfRemade(path, new Set(names));
      else {
        remove(path, was);
        writes.left.set(path, { kind: "folder", mode: stats.mode });
      }
      for (const inner of names.map((name) => childOf(path, name))) {
        // What git wrote in the project's own repository would soon disagree with what the user does there.
        if (before.isOriginal(inner) && project.isVcsInternal(inner)) continue;
        pending.push({ path: inner, was: was.kind === "folder" ? before.shownAt(inner) : NOTHING });
      }
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      if (was.kind === "folder") remove(path, was);
      writes.left.set(path, { kind: "file", file });
      if (!project.isVcsInternal(path) && !(was.kind === "file" && areAlike(was.file, file))) report(path, file);
    } else remove(path, was);
  });
  return writes;
}
