import { existsSync, readFileSync, rmSync, type Stats } from "node:fs";
import { join } from "node:path";
import { ifReachable, statOf, textOf } from "@understudy/base";
import { Blobs } from "../record/blobs.js";
import type { Step } from "../record/lines.js";
import { readLog, scratchIn } from "../record/log.js";
import { appendLine, startLog } from "../record/log-file.js";
import { DiskView, unreadVersionOf } from "../tree/disk-view.js";
import { openTree, requireRoot } from "../tree/folder.js";
import { childOf, foldersOf, nameOf, parentOf } from "../tree/paths.js";
import { hashOf, sameVersion, type Version } from "../tree/version.js";
import { listPending, type Pending, type PendingCommand, type PendingWrite } from "./pending.js";
import { isBlob, Repositories } from "./repositories.js";

/** File times may lag the clock by this much. */
const CLOCK_TICK_MS = 30;
const GIT_LINK = 0o120000;
const NEVER_SOURCE = new Set([".git", "node_modules", "__pycache__", ".venv", "venv"]);

/** A file that the killed write or command may have changed. */
interface Suspect {
  path: string;
  before: Version;
  ignored: boolean;
  /** For one whose old bytes are not among the blobs yet. */
  oldBytes?: () => Promise<Buffer | undefined> | Buffer | undefined;
}

interface Scene {
  pending: Pending;
  scratch: string;
  disk: DiskView;
  /** Whether a path last changed while the job's process was alive. */
  isJobs(path: string): boolean;
}

/** Records the write or command that was under way when a job of the first release was killed. */
export async function recoverFormat1(folder: string): Promise<void> {
  const scratch = scratchIn(folder);
  if (!existsSync(scratch)) return;
  const { format1Ids } = readLog(folder);
  const blobs = new Blobs(folder);
  // A shell that outlived the job wrote to this file the moment it died.
  const death = statOf(join(scratch, "alive"))?.mtimeMs ?? 0;
  startLog(folder);
  for (const pending of listPending(scratch)) {
    const { id, root, origin, write, command } = pending;
    // A copy that was removed took its unrecorded changes with it.
    if (format1Ids.has(id) || (root !== origin && !existsSync(root))) continue;
    requireRoot(openTree(root));
    const disk = new DiskView(root);
    const scene = { pending, scratch, disk, isJobs: (path: string) => changedBefore(death, disk, pending, path) };
    const found = write ? suspectsOfWrite(scene, write) : command && (await suspectsOfCommand(scene, command));
    const by = write ? "tool" : command && hadCheckout(command, death) ? "unknown" : "command";
    const steps: Step[] = [];
    for (const { path, before, ignored, oldBytes } of found?.suspects ?? []) {
      // A secret was never read, and must not be now.
      const stats = before?.type === "unread" ? disk.stat(path) : undefined;
      const now = stats?.isFile() ? { version: unreadVersionOf(stats) } : disk.read(path);
      if (sameVersion(before, now.version)) continue;
      for (const bytes of [await oldBytes?.(), now.bytes]) if (bytes) blobs.save(bytes, hashOf(bytes));
      steps.push({ path, before, after: now.version, ignored, by: scene.isJobs(path) ? by : "unknown" });
    }
    appendLine(folder, { id, steps, createdFolders: found?.folders.filter(scene.isJobs) ?? [] });
  }
  rmSync(scratch, { recursive: true, force: true });
}

function suspectsOfWrite({ disk, pending, isJobs }: Scene, { files, missingFolders }: PendingWrite) {
  // Its atomic write staged `name.<number>`. One that the kill left is the job's file, so undo removes it.
  const staged = files.flatMap(({ path, ignored }) =>
    disk
      .list(parentOf(path))
      .map((name) => childOf(parentOf(path), name))
      .filter((other) => other.startsWith(path) && /^\.\d{5,10}$/.test(other.slice(path.length)))
      .filter((other) => (disk.stat(other)?.birthtimeMs ?? 0) >= pending.startedAt - CLOCK_TICK_MS && isJobs(other))
      .map((other) => ({ path: other, before: null, ignored })),
  );
  const suspects: Suspect[] = [...files, ...staged];
  return { suspects, folders: missingFolders.filter((path) => disk.isFolder(path)) };
}

async function suspectsOfCommand(scene: Scene, { tree }: PendingCommand) {
  const { pending, scratch, disk } = scene;
  const repositories = new Repositories(pending, scratch);
  const watched = new Map(tree.files);
  const pack = ifReachable(() => readFileSync(join(scratch, "pack")));
  const suspects: Suspect[] = [];
  for (const [path, { stamp, version, ignored, size, source }] of watched) {
    const oldBytes = () => {
      if (typeof source === "string") return repositories.blobOf(path, source);
      return source === undefined ? undefined : pack?.subarray(source, source + size);
    };
    if (stamp !== stampOf(disk.stat(path))) suspects.push({ path, before: version, ignored, oldBytes });
  }
  const { tracked, stale } = await repositories.frozenFiles();
  for (const { path, id, mode } of stale.filter(({ path }) => !watched.has(path))) {
    // After a restore from a backup every file looks changed, and each would cost a process.
    const { bytes } = disk.read(path);
    suspects.push(fromGit(disk, path, mode, bytes && isBlob(id, bytes) ? bytes : await repositories.blobOf(path, id)));
  }
  const known = new Set([...watched.keys(), ...tracked, ...tree.passedOver]);
  const created = await findCreated(scene, repositories, known, tree.folders);
  return { suspects: [...suspects, ...created.suspects], folders: created.folders };
}

/** Git keeps neither a checkout's CRLF nor more of a mode than one bit, so the file as it is now supplies them. */
function fromGit(disk: DiskView, path: string, gitMode: number, blob: Buffer | undefined): Suspect {
  if (!blob) return { path, ignored: false, before: { type: "unread", stamp: "unknown" } };
  if (gitMode === GIT_LINK) return { path, ignored: false, before: { type: "link", target: blob.toString() } };
  const now = disk.read(path);
  const isConverted = !blob.includes(0) && !blob.includes("\r") && now.bytes?.includes("\r\n");
  const bytes = isConverted ? Buffer.from(blob.toString("latin1").replaceAll("\n", "\r\n"), "latin1") : blob;
  const modeNow = now.version?.type === "file" ? now.version.mode : gitMode & 0o777;
  const executable = gitMode & 0o100 ? (modeNow & 0o444) >> 2 : 0;
  const mode = (modeNow & 0o100) === (gitMode & 0o100) ? modeNow : (modeNow & ~0o111) | executable;
  return { path, ignored: false, before: { type: "file", hash: hashOf(bytes), mode }, oldBytes: () => bytes };
}

/** What is new, not ignored, and older than the kill. Anything later is the user's, and is not even read. */
async function findCreated(
  { disk, isJobs }: Scene,
  repositories: Repositories,
  known: ReadonlySet<string>,
  watchedFolders: PendingCommand["tree"]["folders"],
) {
  const oldFolders = new Set(watchedFolders.map(([path]) => path));
  const created: { suspects: Suspect[]; folders: string[] } = { suspects: [], folders: [] };
  let level = watchedFolders.filter(([, { ignored, closed }]) => !ignored && !closed).map(([path]) => path);
  while (level.length > 0) {
    const entries = level
      .flatMap((folder) => disk.list(folder).map((name) => childOf(folder, name)))
      .filter((path) => !NEVER_SOURCE.has(nameOf(path)))
      .filter((path) =>
        disk.isFolder(path) ? !oldFolders.has(path) && !known.has(path) : !known.has(path) && isJobs(path),
      );
    const ignored = await repositories.ignoredAmong(entries);
    const kept = entries.filter((path) => !ignored.has(path));
    level = kept.filter((path) => disk.isFolder(path));
    for (const path of kept) {
      if (disk.isFolder(path)) created.folders.push(path);
      else created.suspects.push({ path, before: null, ignored: false });
    }
  }
  return created;
}

const stampOf = (stats: Stats | undefined) =>
  stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino} ${stats.mode}` : "absent";

/** Goes by the inode's change time, which no program can set. */
function changedBefore(death: number, disk: DiskView, { startedAt }: Pending, path: string): boolean {
  const own = disk.stat(path)?.ctimeMs;
  if (own !== undefined && own >= startedAt - CLOCK_TICK_MS) return own <= death;
  // A removal shows on the nearest folder, and an older file has arrived with one of its folders.
  const times = ["", ...foldersOf(path)].flatMap((folder) => disk.stat(folder)?.ctimeMs ?? []);
  return (own === undefined ? times.slice(-1) : times.slice(1)).every((time) => time <= death);
}

/** If the user checked out or pulled during the command, no change is surely the job's. A commit writes no file. */
function hadCheckout({ heads }: PendingCommand, death: number): boolean {
  return heads.some(([, { log, size }]) => {
    const moves = Buffer.from(textOf(log) ?? "")
      .subarray(size)
      .toString();
    return [...moves.matchAll(/> (\d+) [+-]\d{4}\t(?!commit)/g)].some(([, seconds]) => Number(seconds) * 1000 <= death);
  });
}
