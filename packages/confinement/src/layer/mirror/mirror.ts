import { failure, ifReachable, isWithin, type Outcome, relativeName } from "@understudy/base";
import type { MirrorView } from "../../backends/boundary.js";
import type { Prepared } from "../storage.js";
import { collectLeftovers } from "./collect.js";
import { createDoubtFinder } from "./doubt.js";
import { createMove } from "./move.js";
import type { Leftovers } from "./overrides.js";
import { openProject } from "./project.js";
import { copyRawNames } from "./raw-names.js";
import { createRelocation } from "./relocation.js";
import { openRepositories } from "./repositories.js";
import { claimSlot } from "./slot.js";
import type { MirrorSpec } from "./spec.js";
import { createSync, type Wanted } from "./sync.js";
import { openTree } from "./tree.js";

/** Below this many writes, the next job repeats them sooner than a new record is written. */
const WORTH_A_RECORD = 100;

/** One job's hold on a kept copy of the project. */
export interface Mirror {
  prepare(wanted: Wanted, signal?: AbortSignal): Promise<Outcome<Prepared>>;
  renew(paths: Iterable<string>): void;
  close(): void;
}

export function createMirror(spec: MirrorSpec): Mirror {
  const slot = claimSlot(spec);
  const project = openProject(spec, slot);
  const tree = openTree(slot);
  const repositories = openRepositories(spec, project, tree);
  const move = spec.mounts ? undefined : createMove(spec.top, slot.folder);
  const parts = { spec, slot, project, tree, repositories, move };
  const sync = createSync(parts);
  const findDoubt = move && !spec.closesOriginal ? createDoubtFinder(parts, move) : undefined;
  let unrecorded = slot.record ? 0 : WORTH_A_RECORD;
  /** Until our first look, the mirror may hold anything that an earlier job left. */
  let isInherited = true;
  /** The layer whose command has not been collected. */
  let running: Leftovers | undefined;
  /** After a disk error, a snapshot may hold a change that nobody acted on. */
  let isIntact = true;

  function saveRecord(): void {
    if (unrecorded < WORTH_A_RECORD || !isIntact) return;
    const snapshots = { project: project.snapshot.save(), mirror: tree.snapshot.save() };
    ifReachable(() => slot.save({ ...snapshots, stale: sync.stale(), hidden: sync.hidden(), large: project.large() }));
    unrecorded = 0;
  }

  async function collect(leftovers: Leftovers) {
    running = undefined;
    isIntact = false;
    const collected = await collectLeftovers(parts, sync, leftovers);
    isIntact = true;
    return collected;
  }

  async function show(wanted: Wanted, signal?: AbortSignal): Promise<MirrorView> {
    if (running) await collect(running);
    const isSuspect = isInherited || !isIntact;
    if (!isIntact) sync.distrust([...project.snapshot.below(""), ...tree.snapshot.below("")]);
    isIntact = false;
    const [changed, left] = await Promise.all([
      project.refresh(wanted.patch.keys()),
      isSuspect ? tree.snapshot.refresh() : undefined,
    ]);
    isInherited = false;
    sync.distrust(left?.keys() ?? []);
    sync.plan(wanted, changed);
    isIntact = true;
    unrecorded += (await sync.show(wanted, signal)).length;
    const stores = await repositories.update(wanted.hidden);
    await tree.settle();
    const ownStores = stores.filter((store) => isWithin(store, spec.top));
    return {
      kind: "mirror",
      folder: slot.folder,
      lent: [...project.lent(), ...ownStores.map((store) => relativeName(spec.top, store))],
      readable: stores.filter((store) => !ownStores.includes(store)),
    };
  }

  return {
    async prepare(wanted, signal) {
      const isFirstCopy = isInherited && !slot.record;
      const view = await show(wanted, signal).catch((error) => {
        if (!signal?.aborted || error !== signal.reason) throw error;
      });
      if (!view) return failure("cancelled", "The command was cancelled while the project was being copied.");
      if (isFirstCopy) saveRecord();
      running = wanted.leftovers;
      copyRawNames(parts);
      const relocation = move && createRelocation(move);
      return {
        ok: true,
        view,
        relocation,
        async collect() {
          const collected = await collect(wanted.leftovers);
          const doubt = await findDoubt?.(wanted, relocation?.hasNamedOriginal() === true);
          return { ...collected, ...(doubt && { doubt }), wasOvertaken: project.snapshot.hasChanged };
        },
      };
    },
    renew: sync.renew,
    close() {
      saveRecord();
      slot.release();
    },
  };
}
