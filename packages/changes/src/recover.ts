import { existsSync, readdirSync, rmSync } from "node:fs";
import type { Outcome } from "@understudy/base";
import { type Environment, findGit } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";
import { attributeToCommand } from "./command-steps.js";
import { ancestorsOf, childOf, Disk, parentOf } from "./disk.js";
import { netChanges } from "./read/net.js";
import { attempt } from "./record/attempt.js";
import { Blobs } from "./record/blobs.js";
import { appendToLog, readLog, type Step } from "./record/log.js";
import { listPending, type Pending, scratchIn } from "./record/pending.js";
import type { Site } from "./watch/state.js";
import { Tree } from "./watch/tree.js";
import { lastSeenAlive } from "./witness.js";
import { finishWrite } from "./write-steps.js";

export interface RecoverySpec {
  paths: PathPolicy;
  env: Environment;
}

/**
 * Finishes the journal of a job whose process died: records the write or command that was under way, and drops
 * what is no longer needed. Does nothing to a closed journal. Never call it while the job may still be running.
 */
export function recoverJournal(folder: string, { paths, env }: RecoverySpec): Promise<Outcome<object>> {
  return attempt("journal_failed", "The job's last changes could not be recorded", async () => {
    const scratch = scratchIn(folder);
    if (!existsSync(scratch)) return { ok: true } as const;
    const blobs = new Blobs(folder);
    const pendings = listPending(folder);
    const recorded = pendings.length > 0 ? readLog(folder).ids : new Set();
    for (const pending of pendings) {
      // A copy that was removed took its unrecorded changes with it.
      if (recorded.has(pending.id) || (pending.root !== pending.origin && !existsSync(pending.root))) continue;
      const { id, root, origin } = pending;
      const site = { root, origin, scratch, paths, git: findGit(origin, env) };
      const { steps, createdFolders } = await replay(pending, site, blobs);
      const isJobs = madeBefore(lastSeenAlive(scratch), pending);
      appendToLog(folder, {
        id,
        steps: steps.map((step) => (isJobs(step.path) ? step : { ...step, by: "unknown" })),
        createdFolders: createdFolders.filter(isJobs),
      });
    }
    dropUnneeded(folder, blobs);
    return { ok: true } as const;
  });
}

async function replay({ write, command, startedAt }: Pending, site: Site, blobs: Blobs) {
  if (write) {
    const staged = write.files.flatMap((file) =>
      stagedBeside(site, file.path, startedAt).map((path) => ({ ...file, path, before: null })),
    );
    const { differences, createdFolders } = finishWrite(site, blobs, { ...write, files: [...write.files, ...staged] });
    return { steps: differences.map((difference): Step => ({ ...difference, by: "tool" })), createdFolders };
  }
  const tree = new Tree(site, command?.tree);
  try {
    await tree.repositories.reopen();
    const { differences, createdFolders } = await tree.scan(blobs);
    return { steps: await attributeToCommand(differences, tree, command?.heads ?? [], blobs), createdFolders };
  } finally {
    tree.close();
  }
}

/** File times may lag the clock by this much. */
const CLOCK_TICK_MS = 30;

/** An atomic write stages `name.<number>`. One that a kill left behind is the job's file, so undo removes it. */
function stagedBeside({ root }: Site, path: string, startedAt: number): string[] {
  const disk = new Disk(root);
  const folder = parentOf(path);
  return (disk.isFolder(folder) ? readdirSync(disk.locate(folder)) : [])
    .map((name) => childOf(folder, name))
    .filter((other) => other.startsWith(path) && /^\.\d{5,10}$/.test(other.slice(path.length)))
    .filter((other) => (disk.stat(other)?.birthtimeMs ?? 0) >= startedAt - CLOCK_TICK_MS);
}

/** Goes by the inode's change time, which no program can set. */
function madeBefore(death: number, { root, startedAt }: Pending): (path: string) => boolean {
  const disk = new Disk(root);
  return (path) => {
    const own = disk.stat(path)?.ctimeMs;
    if (own !== undefined && own >= startedAt - CLOCK_TICK_MS) return own <= death;
    // A removal shows on the nearest folder, and an older file has arrived with one of its folders.
    const folders = [...ancestorsOf(path), ""].flatMap((folder) => disk.stat(folder)?.ctimeMs ?? []);
    return (own === undefined ? folders.slice(0, 1) : folders.slice(0, -1)).every((time) => time <= death);
  };
}

function dropUnneeded(folder: string, blobs: Blobs): void {
  const { steps } = readLog(folder);
  const own = netChanges(steps, blobs).flatMap((change) => change.needs);
  const doubtful = new Set(steps.filter((step) => step.by === "unknown").map((step) => step.path));
  blobs.keepOnly([...own, ...netChanges(steps, blobs, doubtful).flatMap((change) => change.needs)]);
  rmSync(scratchIn(folder), { recursive: true, force: true });
}
