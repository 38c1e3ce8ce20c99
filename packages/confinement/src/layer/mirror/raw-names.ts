import { isUtf8 } from "node:buffer";
import { constants, copyFileSync, lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { ifReachable } from "@understudy/base";
import { childOf } from "../../project/project.js";
import type { MirrorParts } from "./sync.js";

const inside = (folder: Buffer, name: Buffer) => Buffer.concat([folder, Buffer.from("/"), name]);

/**
 * Copies the entries whose names are not UTF-8, which no snapshot can hold. They last for one command: the tree removes
 * them when it next lists their folder.
 */
export function copyRawNames({ spec, project, tree }: MirrorParts): void {
  function copy(from: Buffer, to: Buffer, path: string): void {
    if (spec.isSecret(path) || spec.isVcsInternal(path)) return;
    const stats = lstatSync(from);
    if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from, "buffer"), to);
    // A hard link could be a secret file's other name.
    else if (stats.isFile() && stats.nlink === 1 && !spec.isSecretFile(path))
      copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    else if (stats.isDirectory()) {
      mkdirSync(to);
      copyAll(from, to, path, readdirSync(from, "buffer"));
    }
  }

  function copyAll(from: Buffer, to: Buffer, folder: string, names: readonly Buffer[]): void {
    for (const name of names)
      ifReachable(() => copy(inside(from, name), inside(to, name), childOf(folder, name.toString())));
  }

  for (const folder of project.snapshot.withRawNames()) {
    if (!tree.hasFolder(folder) || (folder !== "" && project.treatmentOf(folder) !== "copied")) continue;
    const from = Buffer.from(`${spec.top}/${folder}`);
    const names = (ifReachable(() => readdirSync(from, "buffer")) ?? []).filter((name) => !isUtf8(name));
    copyAll(from, Buffer.from(tree.locate(folder)), folder, names);
  }
}
