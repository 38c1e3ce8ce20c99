import { mkdirSync } from "node:fs";
import type { Failure, Outcome } from "@understudy/base";
import { findGit } from "@understudy/base";
import pLimit from "p-limit";
import { attributeToCommand, markHeads } from "./command-steps.js";
import { attempt } from "./record/attempt.js";
import { Blobs } from "./record/blobs.js";
import { appendToLog, readLog, type Step } from "./record/log.js";
import { dropPending, type Pending, savePending, scratchIn } from "./record/pending.js";
import { sameVersion, type Version } from "./record/version.js";
import type { ChangeRecorder } from "./recorder.js";
import { type RecoverySpec, recoverJournal } from "./recover.js";
import type { Site } from "./watch/state.js";
import { Tree } from "./watch/tree.js";
import { startWitness } from "./witness.js";
import { finishWrite, prepareWrite } from "./write-steps.js";

export interface JournalSpec extends RecoverySpec {
  /** A real path. */
  root: string;
  /** Private to the job, outside the workspace. Created at the first write or command. */
  folder: string;
  /** When `root` is a private copy: the tree whose git knows what is tracked and ignored. */
  origin?: { root: string } | undefined;
}

export const openJournal = (spec: JournalSpec): Journal => new Journal(spec);

/** Records what one job changes. Differences that appear between its writes and commands are someone else's. */
export class Journal implements ChangeRecorder {
  /** Why writes or commands were stopped. The worker cannot mend that, so the host must hear of it too. */
  readonly refusals = new Set<string>();
  readonly #spec: JournalSpec;
  readonly #blobs: Blobs;
  readonly #oneAtATime = pLimit(1);
  /** Every difference seen, by anyone's hand. A mark is a place in it. */
  readonly #seen: Step[] = [];
  readonly #writes = new Map<string, Pending>();
  #site: Site | undefined;
  #tree: Tree | undefined;
  #command: Pending | undefined;
  #runningCommands = 0;
  #nextId = 0;
  #stopWitness: (() => Promise<void>) | undefined;
  /** Once something went unrecorded, nothing more may change. */
  #fault: Failure | undefined;

  constructor(spec: JournalSpec) {
    this.#spec = spec;
    this.#blobs = new Blobs(spec.folder);
  }

  beforeWrite(paths: readonly string[]): Promise<Failure | undefined> {
    return this.#prepare(async (site) => {
      const write = await prepareWrite(site, this.#blobs, paths);
      const abandoned = this.#writes.get(paths.join("\0"));
      if (abandoned) dropPending(this.#spec.folder, abandoned.id);
      this.#writes.set(paths.join("\0"), this.#begin(site, { write }));
    });
  }

  async afterWrite(paths: readonly string[]): Promise<void> {
    await this.#track((site) => {
      const pending = this.#writes.get(paths.join("\0"));
      if (!pending?.write) return;
      const { differences, createdFolders } = finishWrite(site, this.#blobs, pending.write);
      const steps = differences.map((difference): Step => ({ ...difference, by: "tool" }));
      this.#end(pending, steps, createdFolders);
      this.#writes.delete(paths.join("\0"));
    });
  }

  beforeCommand(): Promise<Failure | undefined> {
    return this.#track(async (site) => {
      if (this.#runningCommands++ > 0) return;
      if (this.#tree) await this.#catchUp(this.#tree);
      else {
        this.#tree = new Tree(site);
        await this.#tree.survey();
      }
      this.#command = this.#begin(site, { command: { tree: this.#tree.store(), heads: markHeads(this.#tree) } });
    });
  }

  async afterCommand(): Promise<void> {
    await this.#track(async () => {
      const pending = this.#command;
      if (!this.#tree || !pending?.command || --this.#runningCommands > 0) return;
      const { differences, createdFolders } = await this.#tree.scan(this.#blobs);
      const steps = await attributeToCommand(differences, this.#tree, pending.command.heads, this.#blobs);
      this.#end(pending, steps, createdFolders);
      this.#command = undefined;
    });
  }

  /** Names the tree as the last command left it. */
  mark(): number {
    return this.#tree ? this.#seen.length : -1;
  }

  pathsWrittenBy(writer: Step["by"], sinceMark = 0): string[] {
    return this.#seen.slice(Math.max(sinceMark, 0)).flatMap(({ by, path }) => (by === writer ? path : []));
  }

  /** Dependency folders and build output are not compared. */
  async treeUnchangedSince(mark: number): Promise<boolean> {
    const tree = this.#tree;
    if (!tree || mark < 0 || this.#command || (await this.#track(() => this.#catchUp(tree)))) return false;
    // Scans see a tool's writes again, unless they are in a folder that is not watched, so each is judged apart.
    const since = this.#seen.slice(mark);
    return cancelOut(since.filter(({ by }) => by === "tool")) && cancelOut(since.filter(({ by }) => by !== "tool"));
  }

  /** Records whatever is still under way, and drops every saved byte that this job's changes do not need. */
  close(): Promise<Outcome<object>> {
    return this.#oneAtATime(async () => {
      this.#fault ??= { ok: false, code: "journal_closed", message: "The job has ended. Start a new one." };
      await this.#stop();
      return recoverJournal(this.#spec.folder, this.#spec);
    });
  }

  async #catchUp(tree: Tree): Promise<void> {
    for (const difference of (await tree.scan()).differences) this.#seen.push({ ...difference, by: "unknown" });
  }

  #begin({ root, origin }: Site, what: Pick<Pending, "write" | "command">): Pending {
    const pending = { id: this.#nextId++, root, origin, startedAt: Date.now(), ...what };
    savePending(this.#spec.folder, pending);
    return pending;
  }

  #end({ id }: Pending, steps: Step[], createdFolders: string[]): void {
    if (steps.length + createdFolders.length > 0) appendToLog(this.#spec.folder, { id, steps, createdFolders });
    dropPending(this.#spec.folder, id);
    for (const step of steps) this.#seen.push(step);
  }

  /** For work whose failure leaves the journal as it was. */
  #prepare(work: (site: Site) => Promise<void> | void): Promise<Failure | undefined> {
    return this.#oneAtATime(() => this.#attempt(work));
  }

  /** For work whose failure ends the recording. What it left pending is picked up as after a kill. */
  #track(work: (site: Site) => Promise<void> | void): Promise<Failure | undefined> {
    return this.#oneAtATime(async () => {
      this.#fault = await this.#attempt(work);
      if (this.#fault) await this.#stop();
      return this.#fault;
    });
  }

  async #attempt(work: (site: Site) => Promise<void> | void): Promise<Failure | undefined> {
    if (this.#fault) return this.#fault;
    const fault = await attempt("cannot_save", "Refused: the files could not be saved for undo", async () => {
      this.#site ??= await this.#start();
      await work(this.#site);
      return undefined;
    });
    if (fault) this.refusals.add(fault.message);
    return fault;
  }

  async #start(): Promise<Site> {
    const { root, folder, paths, env, origin } = this.#spec;
    const scratch = scratchIn(folder);
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    for (const id of readLog(folder).ids) this.#nextId = Math.max(this.#nextId, id + 1);
    const git = findGit(origin?.root ?? root, env);
    this.#stopWitness = startWitness(scratch);
    return { root, origin: origin?.root ?? root, scratch, paths, git };
  }

  async #stop(): Promise<void> {
    await this.#stopWitness?.();
    this.#tree?.close();
    this.#stopWitness = undefined;
    this.#tree = undefined;
  }
}

function cancelOut(steps: readonly Step[]): boolean {
  const first = new Map<string, Version>(steps.toReversed().map(({ path, before }) => [path, before]));
  const last = new Map(steps.map(({ path, after }) => [path, after]));
  return [...first].every(([path, before]) => sameVersion(before, last.get(path) ?? null));
}
