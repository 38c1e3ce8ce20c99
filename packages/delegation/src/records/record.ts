import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  BEACON_SUFFIX,
  type Failure,
  failure,
  ioFailure,
  isOwnerAlive,
  markAsOwned,
  type Outcome,
  readJson,
  replaceFile,
} from "@understudy/base";
import * as z from "zod";
import { contractSchema } from "../schema/contract.js";
import { type JobResult, resultSchema } from "../schema/result.js";

const FORMAT_VERSION = 2;
const JOB_ID = /^j_[0-9a-z]{15}$/;
const PRIVATE_FILE = { mode: 0o600 };

const headSchema = z.object({
  version: z.int().min(1).max(FORMAT_VERSION),
  created_at: z.iso.datetime(),
  /** The root of the server that took the job. */
  root: z.string(),
  /** The job that this one follows up. */
  follows: z.string().optional(),
  contract: contractSchema,
  /** The job was asked to work in place, and its contract says `copy` only because its changes could not land. */
  held_back: z.boolean().optional(),
});

export type RecordHead = z.output<typeof headSchema>;

export const jobsFolder = (stateDir: string) => join(stateDir, "jobs");

/** Layers, mirrors and build caches, which have a quota of their own. */
export const layersFolder = (stateDir: string) =>
  // Commands see this path on a Mac, and a space breaks scripts. Backups and Spotlight pass over Caches too.
  join(stateDir, "layers").replace("/Library/Application Support/", "/Library/Caches/");

export function stateFailure(action: string, error: unknown): Failure {
  return failure("STORE_IO", `${ioFailure(action, error).message} The setting is DEEPSEEK_MCP_STATE_DIR.`);
}

/** One job's folder. `owner.json` exists while it runs, and `result.json` once it has ended. */
export class JobRecord {
  #ownership: { release(): void } | undefined;

  private constructor(
    readonly id: string,
    readonly folder: string,
    readonly head: RecordHead,
  ) {}

  static create(stateDir: string, fields: Omit<RecordHead, "version" | "created_at">): Outcome<{ record: JobRecord }> {
    const now = new Date();
    // The time comes first, so that names sort by age.
    const id = `j_${now.getTime().toString(36).padStart(9, "0")}${randomBytes(3).toString("hex")}`;
    const head: RecordHead = { version: FORMAT_VERSION, created_at: now.toISOString(), ...fields };
    const record = new JobRecord(id, join(jobsFolder(stateDir), id), head);
    try {
      mkdirSync(record.folder, { recursive: true, mode: 0o700 });
      record.#ownership = markAsOwned(record.path("owner.json"));
      writeFileSync(record.path("job.json"), JSON.stringify(head), PRIVATE_FILE);
      return { ok: true, record };
    } catch (error) {
      return stateFailure(`write a job record under ${stateDir}`, error);
    }
  }

  static open(stateDir: string, id: string): Outcome<{ record: JobRecord }> {
    const folder = join(jobsFolder(stateDir), id);
    if (!JOB_ID.test(id) || !existsSync(folder)) {
      return failure("JOB_NOT_FOUND", `There is no job ${JSON.stringify(id)}; it may have expired. List the jobs.`);
    }
    const file = join(folder, "job.json");
    const head = readJson(file, headSchema);
    if (head) return { ok: true, record: new JobRecord(id, folder, head) };
    return readJson(file, z.object({ version: z.int().gt(FORMAT_VERSION) }))
      ? failure("JOB_TOO_NEW", `The job ${id} was recorded by a newer release. Upgrade to open it.`)
      : failure("JOB_DAMAGED", `The record of the job ${id} is damaged: ${file} cannot be read. It was left as it is.`);
  }

  /** Newest first. */
  static ids(stateDir: string): string[] {
    const names = existsSync(jobsFolder(stateDir)) ? readdirSync(jobsFolder(stateDir)) : [];
    return names
      .filter((name) => JOB_ID.test(name))
      .sort()
      .reverse();
  }

  path(
    part:
      | `${"job" | "owner" | "result" | "verdict"}.json`
      | "events.jsonl"
      | "cancel"
      | "lock"
      | "changes"
      | "applied"
      | "attempts"
      | "work",
  ): string {
    return join(this.folder, part);
  }

  /** The journal of one of several attempts. */
  attemptFolder(number: number): string {
    return join(this.path("attempts"), String(number));
  }

  /** Makes an attempt's journal the job's, as changes that wait for `apply`. */
  keepUnapplied(attempt: number): void {
    if (this.head.contract.isolation === "none") this.head.held_back = true;
    this.head.contract.isolation = "copy";
    replaceFile(this.path("job.json"), JSON.stringify(this.head));
    rmSync(this.path("changes"), { recursive: true, force: true });
    renameSync(this.attemptFolder(attempt), this.path("changes"));
  }

  isRunning(): boolean {
    return isOwnerAlive(this.path("owner.json")) === true;
  }

  lastActiveMs(): number {
    return statSync(this.path("events.jsonl"), { throwIfNoEntry: false })?.mtimeMs ?? Date.parse(this.head.created_at);
  }

  readResult(): JobResult | undefined {
    return readJson(this.path("result.json"), resultSchema);
  }

  saveResult(result: JobResult): Failure | undefined {
    try {
      replaceFile(this.path("result.json"), JSON.stringify(result));
    } catch (error) {
      return stateFailure(`save the result of the job ${this.id}`, error);
    }
  }

  /** Needs no free space, so that even on a full disk a job does not stay running. */
  disown(): void {
    try {
      rmSync(this.path("owner.json"), { force: true });
      this.#ownership?.release();
      rmSync(this.path("owner.json") + BEACON_SUFFIX, { force: true });
    } catch {
      // The mark then lapses with this process.
    }
  }
}
