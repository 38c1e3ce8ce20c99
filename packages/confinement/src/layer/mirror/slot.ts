import { mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { readJson, replaceFile } from "@understudy/base";
import * as z from "zod";
import { claimFolder } from "../../state/claim.js";
import { linkNeighbours } from "./neighbour-links.js";
import type { MirrorSpec } from "./spec.js";

const pairs = z.array(z.tuple([z.string(), z.string()]));
const snapshot = z.object({ takenAt: z.number(), listings: pairs, digests: pairs });
const paths = z.array(z.string());

/**
 * At one moment the mirror matched the project, apart from `stale`. Whatever happened later shows as a difference
 * from a snapshot, so an old record is as safe as a new one, and a missing one only costs a fresh copy.
 */
const recordSchema = z.object({
  madeFor: z.string(),
  project: snapshot,
  mirror: snapshot,
  stale: paths,
  hidden: paths,
  large: z.array(z.tuple([z.string(), z.object({ treatment: z.enum(["lent", "omitted"]), changedMs: z.number() })])),
});
const RECORD_VERSION = 1;

export type MirrorRecord = Omit<z.output<typeof recordSchema>, "madeFor">;

/** The folders of one mirror, held by one job. */
export interface Slot {
  /** The mirror itself. It has the project's name, which some tools go by. */
  folder: string;
  /** For files that last as long as the job. */
  shelf: string;
  record?: MirrorRecord;
  save(record: MirrorRecord): void;
  release(): void;
}

/** Takes the first mirror of this project that no other job holds. */
export function claimSlot(spec: MirrorSpec): Slot {
  const shelf = mkdtempSync(join(spec.jobFolder, "shelf-"));
  for (let number = 0; ; number++) {
    const home = join(spec.mirrorsFolder, String(number));
    const claim = claimFolder(home);
    if (!claim) continue;
    const folder = join(home, "at", basename(spec.top) || "project");
    if (!spec.mounts) linkNeighbours(folder, spec.top);
    const recordFile = join(home, "record.json");
    // What the copies hold depends on each of these.
    const madeFor = JSON.stringify([RECORD_VERSION, spec.top, folder, spec.mounts, spec.closesOriginal]);
    const record = readJson(recordFile, recordSchema);
    return {
      folder,
      shelf,
      record: record?.madeFor === madeFor ? record : undefined,
      save: (next) => replaceFile(recordFile, JSON.stringify({ madeFor, ...next })),
      release: claim.release,
    };
  }
}
