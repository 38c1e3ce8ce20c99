import { mkdirSync } from "node:fs";
import { join } from "node:path";
import {
  catchDiskErrors,
  createCallOrder,
  failure,
  isSystemError,
  isWithin,
  type Outcome,
  realPathOf,
  removeTree,
  statOf,
} from "@understudy/base";
import type { Layer, LayerCommand, LayerRun, Layers } from "../layer/layer.js";
import { openOverlay } from "../layer/overlay/index.js";
import { nextDiskTime } from "../layer/overlay/overtaken.js";
import type { Storage } from "../layer/storage.js";
import { findForeignPath } from "../project/owners.js";
import { describeProject } from "../project/project.js";
import { findProjectTop } from "../project/repository.js";
import type { Survey } from "../project/survey.js";
import { execute } from "./execute.js";
import { type JobFolders, makeJobFolders } from "./folders.js";
import { type Job, startJob } from "./job.js";
import { eitherSignal } from "./signals.js";
import type { LayersSpec } from "./spec.js";
import { realHomeOf } from "./surroundings.js";

type Kind = "overlay" | "mirror";

interface LayerState {
  /** Absent until the layer, or one of its ancestors, has run a command. */
  storage?: Storage;
  folder?: string;
  isFurnished?: boolean;
  isClosed?: boolean;
}

const closed = () => failure("closed", "The layer is closed, so it runs no more commands.");

/** The layers of one job. Nothing is made until a command or a scratch folder needs it. */
export function openLayers(given: LayersSpec): Layers {
  const spec = { ...given, root: realPathOf(given.root) ?? given.root };
  const { confinement, options, redactor, env } = spec;
  const top = projectTopOf(spec.root, env);
  const project = describeProject(top, spec.root, spec.paths);
  const order = createCallOrder();
  const closing = new AbortController();
  const storages = new Set<Storage>();
  let folders: JobFolders | undefined;
  let job: Job | undefined;
  let start: { survey: Survey; timeMs: number };
  /** `empty` runs no command: a layer without leftovers branches from it. */
  let chosen: { kind: Kind; empty: Storage } | undefined;
  let layerCount = 0;

  const ownFolders = () => {
    folders ??= makeJobFolders(spec.stateFolder, top, confinement.mounts);
    return folders;
  };

  function foldersOf(layer: LayerState) {
    layer.folder ??= join(ownFolders().own, String(layerCount++));
    const shared = (folder: string, mountedAt: string) => {
      mkdirSync(folder, { recursive: true });
      return { folder, shownAt: confinement.mounts ? mountedAt : ownFolders().shortPathTo(folder) };
    };
    return {
      home: shared(join(layer.folder, "home"), "/run/understudy/home"),
      temporary: shared(join(layer.folder, "tmp"), isWithin("/tmp", top) ? "/run/understudy/tmp" : "/tmp"),
    };
  }

  async function openStorage(kind: Kind): Promise<Storage> {
    const { own, mirrors } = ownFolders();
    if (kind === "overlay") return openOverlay({ ...project, jobFolder: own, start: () => start });
    const { openMirror } = await import("../layer/mirror/index.js");
    return openMirror({
      ...project,
      jobFolder: own,
      mirrorsFolder: mirrors,
      mounts: confinement.mounts,
      closesOriginal: confinement.name !== "none",
      env,
    });
  }

  /** Why an overlay cannot serve, as far as that can be told without mounting one. */
  function obstacleToOverlay(): string | undefined {
    if (!confinement.mounts) return "it needs bubblewrap";
    if (isWithin(ownFolders().state, top)) return "the state folder lies in the project";
    const foreign = options.layer === "auto" ? findForeignPath(top, start.survey) : undefined;
    return foreign && `${foreign} has another owner`;
  }

  function keep(storage: Storage): Storage {
    storages.add(storage);
    return storage;
  }

  async function run(layer: LayerState, command: LayerCommand): Promise<Outcome<LayerRun>> {
    if (closing.signal.aborted || layer.isClosed) return closed();
    if (!statOf(spec.root)?.isDirectory()) return failure("not_a_folder", `The workspace ${spec.root} is gone.`);
    const { home, temporary } = foldersOf(layer);
    job ??= startJob(spec, project, ownFolders());
    start = { timeMs: await nextDiskTime(job.folders.own), survey: await job.survey() };
    if (!layer.isFurnished) job.surroundings.furnish(home.folder, await job.homeFiles);
    layer.isFurnished = true;
    const stage = { survey: start.survey, home, temporary };

    if (!chosen && options.layer !== "mirror") {
      // The first command is the trial: if the overlay fails it, the command has not started.
      let obstacle = obstacleToOverlay();
      if (!obstacle) {
        const empty = await openStorage("overlay");
        const storage = empty.branch();
        const ran = await execute(job, { ...stage, kind: "overlay", storage }, command);
        if (ran.ok) {
          chosen = { kind: "overlay", empty: keep(empty) };
          layer.storage = keep(storage);
        }
        if (ran.ok || ran.code !== "launch_failed") return ran;
        obstacle = ran.message;
      }
      if (options.layer === "overlay") {
        return failure("no_overlay", `No overlay can be made here: ${obstacle}. Set commands.layer to "auto".`);
      }
    }
    chosen ??= { kind: "mirror", empty: keep(await openStorage("mirror")) };
    layer.storage ??= keep(chosen.empty.branch());
    return execute(job, { ...stage, kind: chosen.kind, storage: layer.storage }, command);
  }

  function layerOf(layer: LayerState): Layer {
    return {
      scratch() {
        if (closing.signal.aborted || layer.isClosed) return closed();
        try {
          return { ok: true, ...foldersOf(layer).temporary };
        } catch (error) {
          if (!isSystemError(error)) throw error;
          return failure("io_error", `The scratch folder could not be made (${error.code}).`);
        }
      },
      run: (command) =>
        order.alone(async () => {
          const { signal, abort } = eitherSignal(closing.signal, command.signal);
          const ran = await catchDiskErrors("Running the command", () => run(layer, { ...command, signal })).finally(
            abort,
          );
          return ran.ok ? ran : failure(ran.code, redactor.mask(ran.message));
        }),
      forget: (paths) => order.alone(() => layer.storage?.forget(paths)),
      branch() {
        const branch: LayerState = {};
        void order.alone(() => {
          if (layer.storage && storages.has(layer.storage)) branch.storage = keep(layer.storage.branch());
        });
        return layerOf(branch);
      },
      close: () =>
        order.alone(async () => {
          layer.isClosed = true;
          if (layer.storage && storages.delete(layer.storage)) await layer.storage.close();
          if (layer.folder) await removeTree(layer.folder);
        }),
    };
  }

  return {
    top,
    first: layerOf({}),
    kind: () => chosen?.kind,
    close() {
      closing.abort();
      return order.alone(async () => {
        for (const storage of [...storages].reverse()) await storage.close();
        storages.clear();
        if (!folders) return;
        folders.release();
        if (spec.postpone) spec.postpone(folders.remove);
        else await folders.remove();
      });
    },
  };
}

/** The workspace, or the repository or multi-package project around it. */
export const projectTopOf = (root: string, env: LayersSpec["env"]): string => findProjectTop(root, realHomeOf(env));
