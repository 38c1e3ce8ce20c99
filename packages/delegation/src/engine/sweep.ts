import { existsSync } from "node:fs";
import { join } from "node:path";
import { sweepFolder } from "@understudy/base";
import { sweepLayers } from "@understudy/confinement";
import { unappliedAncestors } from "../records/lineage.js";
import { JobRecord, jobsFolder, layersFolder } from "../records/record.js";
import type { Services } from "./services.js";
import { settledResult } from "./settle.js";

const DAY_MS = 86_400_000;
/** A sweep reads the whole folder, so it waits for a pause, and its cost is spread over many jobs. */
const QUIET_MS = 1000;
const REST_PER_SWEEP_TIME = 20;

async function sweepRecords(services: Services): Promise<void> {
  const { stateDir, options } = services;
  for (const id of JobRecord.ids(stateDir)) {
    // A killed server leaves its job without a result, and its draft in place.
    if (!existsSync(join(jobsFolder(stateDir), id, "owner.json"))) continue;
    const opened = JobRecord.open(stateDir, id);
    if (opened.ok) await settledResult(opened.record, services);
  }
  await sweepFolder(jobsFolder(stateDir), {
    maxAgeMs: options.records.retention_days * DAY_MS,
    maxBytes: options.records.max_state_bytes,
    minAgeMs: DAY_MS,
    spare(id) {
      const opened = JobRecord.open(stateDir, id);
      if (!opened.ok) return opened.code === "JOB_TOO_NEW";
      const { record } = opened;
      // A follow-up without changes of its own may still be the link between two jobs that have some.
      const isLink = () => unappliedAncestors(record, stateDir).length > 0;
      return record.isRunning() || record.readResult()?.state === "unapplied" || isLink();
    },
  });
  await sweepLayers(layersFolder(stateDir), options.records.max_layer_bytes);
}

/** Gives a function that asks for a sweep. Sweeps run in the background and never keep the process alive. */
export function createSweeper(services: Services): () => void {
  let due = false;
  let restMs = QUIET_MS;
  const sweep = async () => {
    due = false;
    const started = performance.now();
    // What could not be swept is tried again next time; no job depends on it.
    await sweepRecords(services).catch(() => {});
    restMs = Math.max(QUIET_MS, (performance.now() - started) * REST_PER_SWEEP_TIME);
  };
  return () => {
    if (!due) setTimeout(sweep, restMs).unref();
    due = true;
  };
}
