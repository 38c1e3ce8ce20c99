import { createHash } from "node:crypto";
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import {
  acquireLock,
  failure,
  namesIn,
  type Outcome,
  readJson,
  removeTree,
  replaceFile,
  sweepFolder,
} from "@understudy/base";
import * as z from "zod";
import { readEvents } from "../records/event-log.js";
import { JobRecord } from "../records/record.js";
import { reportSpend, Tally } from "../result/tally.js";
import type { Spend } from "../schema/result.js";
import { skippedCommitSchema, taskResultSchema } from "./report.js";

const DAY_MS = 86_400_000;

const progressSchema = z.object({
  version: z.literal(1),
  head: z.string(),
  finished: z.boolean(),
  outcomes: z.array(z.union([taskResultSchema, skippedCommitSchema])),
});

/** What one evaluation keeps, so that it can be continued. */
export interface Store {
  /** Holds the job records, and each task's log and diff. */
  folder: string;
  /** For the checkout and the layers. Emptied on opening and on closing. */
  workFolder: string;
  progress: z.output<typeof progressSchema>;
  save(): void;
  /** Between jobs only. Read from their records, so that it includes a job whose process was killed. */
  spent(): Spend;
  close(): Promise<void>;
}

export interface StoreSpec {
  stateDir: string;
  /** Everything that makes two evaluations the same measurement. */
  identity: unknown;
  head: string;
  restart: boolean;
  retentionDays: number;
}

/** Continues the latest evaluation of this identity if it is unfinished. Throws what the disk refuses. */
export async function openStore(spec: StoreSpec): Promise<Outcome<{ store: Store }>> {
  mkdirSync(join(spec.stateDir, "evals"), { recursive: true, mode: 0o700 });
  const all = realpathSync.native(join(spec.stateDir, "evals"));
  const name = createHash("sha256").update(JSON.stringify(spec.identity)).digest("hex").slice(0, 12);
  // The sweep passes over names that start with a dot.
  const lock = await acquireLock(join(all, `.${name}.lock`), { timeoutMs: 0 });
  if (!lock.ok) return lock.code === "STORE_BUSY" ? failure("eval_running", "The same eval is running already.") : lock;

  const progressFile = (folder: string) => join(folder, "progress.json");
  const latest = namesIn(all)
    .filter((entry) => entry.startsWith(`${name}-`))
    .sort()
    .at(-1);
  const earlier = latest && readJson(progressFile(join(all, latest)), progressSchema);
  const continues = earlier && !earlier.finished && !spec.restart;
  const folder = join(all, continues ? latest : `${name}-${new Date().toISOString().replace(/\D/g, "")}`);
  const progress = continues ? earlier : { version: 1 as const, head: spec.head, finished: false, outcomes: [] };
  const workFolder = join(folder, "work");
  const save = () => void replaceFile(progressFile(folder), JSON.stringify(progress));
  if (latest) await removeTree(join(all, latest, "work"));
  mkdirSync(workFolder, { recursive: true });
  save();
  await sweepFolder(all, {
    maxAgeMs: spec.retentionDays * DAY_MS,
    maxBytes: Number.POSITIVE_INFINITY,
    spare: (entry) => join(all, entry) === folder,
  });

  const ended = new Set<string>();
  const tally = new Tally();
  function spent(): Spend {
    for (const id of JobRecord.ids(folder).filter((each) => !ended.has(each))) {
      const opened = JobRecord.open(folder, id);
      for (const event of opened.ok ? readEvents(opened.record).events : []) tally.add(event);
      ended.add(id);
    }
    return reportSpend(tally.spend);
  }
  const close = () => removeTree(workFolder).finally(lock.release);
  return { ok: true, store: { folder, workFolder, progress, save, spent, close } };
}
