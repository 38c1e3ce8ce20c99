import { cpSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  birthOf,
  entryAt,
  failure,
  ifReachable,
  isWithin,
  namesIn,
  type Outcome,
  relativeName,
} from "@understudy/base";
import type { Finding } from "@understudy/confinement";
import type { CommandResult } from "./runner-types.js";

/** Given the findings after a command, moves away each protected file that was not there before it. */
export type Audit = (
  after: readonly Finding[],
  sealed: readonly string[],
) => Outcome<{ quarantined: CommandResult["quarantined"] }>;

export function prepareAudit(root: string, before: readonly Finding[], quarantineFolder = tmpdir()): Audit {
  const protectedOf = (findings: readonly Finding[]) =>
    findings.filter(({ kind, path }) => kind === "protected" && isWithin(path, root));
  const known = new Set(protectedOf(before).map(({ path }) => path));
  // Neither is held by a mount: a link cannot be, and an empty folder may be another command's placeholder.
  const links = new Map<string, string | undefined>();
  const emptyFolders = new Map<string, string>();
  for (const { path, isLink, isFolder } of protectedOf(before)) {
    if (isLink) links.set(path, linkTarget(path));
    else if (isFolder && namesIn(path).length === 0) emptyFolders.set(path, birthOf(path));
  }

  function isNew({ path, isFolder }: Finding): boolean {
    if (isFolder && ifReachable(() => readdirSync(path).length === 0)) return false;
    if (links.has(path)) return links.get(path) !== linkTarget(path);
    return !known.has(path) || (emptyFolders.has(path) && emptyFolders.get(path) !== birthOf(path));
  }

  return (after, sealed) => {
    const quarantined: CommandResult["quarantined"] = [];
    const stuck: string[] = [];
    let folder: string | undefined;
    for (const finding of protectedOf(after).filter((each) => !sealed.includes(each.path) && isNew(each))) {
      const path = relativeName(root, finding.path);
      const keptAt = ifReachable(() => {
        mkdirSync(quarantineFolder, { recursive: true });
        folder ??= mkdtempSync(join(quarantineFolder, "quarantine-"));
        return move(finding.path, join(folder, path));
      });
      if (keptAt) quarantined.push({ path, keptAt });
      else stuck.push(path);
    }
    for (const [path, target] of links) if (target && !entryAt(path)) ifReachable(() => symlinkSync(target, path));
    if (stuck.length === 0) return { ok: true, quarantined };
    const message = `The command created protected files that could not be moved away: ${stuck.join(", ")}.`;
    return failure("quarantine_failed", `${message} Report this; the user must remove them.`);
  };
}

const linkTarget = (path: string): string | undefined => ifReachable(() => readlinkSync(path));

function move(from: string, to: string): string {
  mkdirSync(dirname(to), { recursive: true });
  const wasRenamed = ifReachable(() => {
    renameSync(from, to);
    return true;
  });
  if (wasRenamed) return to;
  // Another disk. Pipes and sockets cannot be copied, and hold nothing.
  const holdsData = (path: string) => !entryAt(path)?.isFIFO() && !entryAt(path)?.isSocket();
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: holdsData });
  rmSync(from, { recursive: true });
  return to;
}
