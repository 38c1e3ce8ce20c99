import { chmodSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clearPath, forEachPaced } from "@understudy/base";
import type { Survey } from "../../project/survey.js";
import type { Storage, StorageSpec } from "../storage.js";
import {
  type Contents,
  copyOf,
  dropLapsed,
  filesOf,
  forgetLeftovers,
  renewReturned,
  stampsBeneath,
  takePatch,
} from "./contents.js";
import { createCover } from "./cover.js";
import { readOriginal } from "./original.js";
import { watchOvertaking } from "./overtaken.js";
import { planCover, viewOf } from "./plan.js";
import { TRIAL_NAME, tryOverlay } from "./trial.js";
import { readUpper } from "./upper.js";

export interface OverlaySpec extends Pick<StorageSpec, "top" | "jobFolder" | "isDependency" | "isVcsInternal"> {
  /** The project as the coming command finds it, and the disk's time just before that survey. */
  start(): { survey: Survey; timeMs: number };
}

/**
 * Each command writes to an upper folder of its own, whose files then stay where they are. A layer is a list of such
 * files, which are linked into the cover before a command. So a branch copies no file, and a mount has two sources.
 */
export function openOverlay(spec: OverlaySpec): Storage {
  const { top } = spec;
  const store = mkdtempSync(join(spec.jobFolder, "overlay-"));
  const cover = createCover(join(store, "cover"));
  const open = new Set<Contents>();
  const stored = new Set<string>();
  let count = 0;
  let hasPassedTrial = false;

  function newFile(): string {
    const file = join(store, String(count++));
    stored.add(file);
    return file;
  }

  /** The files of each layer's last command stay, since the caller may still read them. */
  const lastWrites = new Map<Contents, string[]>();
  async function removeUnused(): Promise<void> {
    const used = new Set([...open].flatMap((contents) => [...filesOf(contents), ...(lastWrites.get(contents) ?? [])]));
    await forEachPaced(stored, (file) => {
      if (!used.has(file) && stored.delete(file)) clearPath(file);
    });
  }

  function storageOf(contents: Contents): Storage {
    open.add(contents);
    return {
      async prepare(showing) {
        const start = spec.start();
        const original = readOriginal(top);
        await takePatch(contents, showing.patch, lastChangeIn(start.survey), newFile);
        await dropLapsed(contents, original);
        await renewReturned(contents, top, original, newFile);
        const plan = planCover(contents, showing, original);
        lastWrites.delete(contents);
        await removeUnused();
        const trialFile = hasPassedTrial ? undefined : newFile();
        if (trialFile) writeFileSync(trialFile, "");
        await cover.show(trialFile ? new Map(plan).set(TRIAL_NAME, { kind: "file", file: trialFile }) : plan);

        const upper = join(store, `upper-${count}`);
        const work = join(store, `work-${count++}`);
        for (const folder of [upper, work]) mkdirSync(folder);
        chmodSync(upper, statSync(top).mode | 0o700);
        return {
          ok: true,
          view: {
            kind: "overlay",
            sources: [top, cover.folder],
            upper,
            work,
            trial: trialFile ? tryOverlay : undefined,
          },
          async collect(merged) {
            const wasOvertaken = watchOvertaking(top, start.survey, start.timeMs);
            if (!merged) return { changes: [], removedFolders: [], wasOvertaken };
            hasPassedTrial = true;
            // File times are finer than `Date.now`.
            contents.lastCommandEndMs = Date.now() + 1;
            const now = readOriginal(top);
            const { left, ...writes } = await readUpper({ upper, merged: merged.folder }, viewOf(plan, top, now), spec);
            const beneath = stampsBeneath(contents, now);
            const files: string[] = [];
            await forEachPaced(left, ([path, shown]) => {
              // A command cannot have built on what changed under it, so such a leftover lapses at once.
              const isStale = !contents.patched.has(path) && wasOvertaken(path, now);
              contents.leftovers.set(path, { ...shown, beneath: isStale ? "" : beneath(path) });
              if (shown.kind === "file") files.push(shown.file);
            });
            for (const file of files) stored.add(file);
            lastWrites.set(contents, files);
            return { ...writes, wasOvertaken: (path) => wasOvertaken(path) };
          },
        };
      },
      forget: async (paths) => forgetLeftovers(contents, paths),
      branch: () => storageOf(copyOf(contents)),
      async close() {
        open.delete(contents);
        lastWrites.delete(contents);
      },
    };
  }

  return storageOf(copyOf());
}

function lastChangeIn({ listings }: Survey): number {
  let latest = 0;
  for (const { stats } of listings.values()) latest = Math.max(latest, stats.ctimeMs);
  return latest;
}
