import { existsSync } from "node:fs";
import { join } from "node:path";
import { isWithin, type Outcome, relativeName } from "@understudy/base";
import type { SharedFolder } from "../backends/boundary.js";
import type { Denial } from "../backends/denial.js";
import type { LayerCommand, LayerRun } from "../layer/layer.js";
import type { Storage } from "../layer/storage.js";
import type { Survey } from "../project/survey.js";
import { linkGradleDownloads, linkJestCache } from "../toolchain/build-caches.js";
import { commandEnvironment } from "../toolchain/environment.js";
import { activate, resolveProgram } from "../toolchain/program.js";
import { drawBoundary } from "./boundary.js";
import { planConcealment } from "./concealment.js";
import { explainFailure } from "./explain.js";
import type { Job } from "./job.js";
import { watchLimits } from "./limits.js";
import { eitherSignal } from "./signals.js";

/** Enough of a command's output to explain its failure. */
const MAX_EVIDENCE_CHARS = 100_000;
const KILLED = 137;
const NEVER_STARTED: Outcome<LayerRun> = {
  ok: true,
  exitCode: null,
  stopped: "cancelled",
  denials: [],
  changes: [],
  removedFolders: [],
  wasOvertaken: () => false,
};

/** The layer that a command runs on, and the project as that command finds it. */
export interface Stage {
  kind: "overlay" | "mirror";
  storage: Storage;
  survey: Survey;
  home: SharedFolder;
  temporary: SharedFolder;
}

/** Prepares the layer, runs one command inside its boundary, and collects what it changed. */
export async function execute(job: Job, stage: Stage, command: LayerCommand): Promise<Outcome<LayerRun>> {
  const { spec, surroundings, folders } = job;
  const { confinement, options, env } = spec;
  const { top } = job.project;
  const { survey, home, temporary } = stage;
  const { cwd } = command;
  const isConfined = confinement.name !== "none";
  const activation = activate(cwd, top, env);
  const program = resolveProgram(command.argv[0] ?? "", { cwd, top, env, activation, isConfined });
  if (!program.ok) return program;

  const { hidden, replaced, cleanCopies } = await planConcealment(job, survey);
  const neighbours = await job.findNeighbours(survey, command);
  const cache = await folders.buildCache(command.isCheck ? "checks" : "worker");
  const buildCache = { folder: cache, shownAt: confinement.mounts ? "/run/understudy/cache" : cache };
  if (isConfined && surroundings.gradleHome) linkGradleDownloads(cache, surroundings.gradleHome);
  if (neighbours.modules.some((folder) => existsSync(join(folder, "jest"))))
    linkJestCache(buildCache, temporary.folder);

  const patch = new Map([...(command.patch ?? []), ...replaced]);
  // A mirror has git settings of its own.
  for (const { path, copy } of stage.kind === "overlay" ? cleanCopies : []) {
    if (isWithin(path, top)) patch.set(relativeName(top, path), copy);
  }
  const prepared = await stage.storage.prepare(
    { patch, hidden, removedFolders: command.removedFolders },
    command.signal,
  );
  if (!prepared.ok) return prepared.code === "cancelled" ? NEVER_STARTED : prepared;
  const { view, relocation } = prepared;
  const secrets = [...hidden, ...replaced.keys()].map((path) => join(top, path));
  const boundary = drawBoundary(spec, {
    top,
    view,
    folders: { home, temporary, buildCache },
    privateFolder: folders.own,
    stateFolder: folders.state,
    surroundings,
    neighbours,
    secrets,
    cleanCopies,
  });
  const confined = isConfined
    ? { home: home.shownAt, buildCache: buildCache.shownAt, variables: surroundings.variablesFor(home.shownAt) }
    : undefined;
  const variables = {
    ...commandEnvironment({ env, options, activation, temporary: temporary.shownAt, confined }),
    ...command.env,
  };

  let output = "";
  const receive = (text: string) => {
    output += text;
    if (output.length > 2 * MAX_EVIDENCE_CHARS) output = output.slice(-MAX_EVIDENCE_CHARS);
    command.onOutput(text);
  };
  const relocating = relocation?.output(receive);
  const relocate = (text: string) => relocation?.toMirror(text) ?? text;
  const restoreScratch = relocation?.scratch(temporary.folder);
  const running = eitherSignal(command.signal);
  const growing = [temporary.folder, home.folder, ...(view.kind === "overlay" ? [view.upper] : [])];
  let exceeded: Denial | undefined;
  const ended = await confinement
    .run(
      {
        argv: command.argv.with(0, program.path).map(relocate),
        cwd: relocate(cwd),
        env: relocation?.environment(variables) ?? variables,
        timeoutMs: command.timeoutMs,
        maxFileBytes: options.max_file_bytes,
        signal: running.signal,
        onOutput: relocating?.write ?? receive,
        onSpawn: (pid) =>
          watchLimits({ pid, folders: growing }, options, running.signal, (denial) => {
            exceeded = denial;
            running.abort();
          }),
      },
      boundary,
    )
    .finally(running.abort);
  relocating?.end();
  restoreScratch?.();
  const limit = exceeded;
  const merged = ended.ok ? ended.merged : undefined;
  const collected = await prepared.collect(merged).finally(() => merged?.release());
  if (!ended.ok) return ended;

  const { exitCode, stopped, denials: seen } = ended;
  if (limit && stopped === "cancelled") return { ok: true, exitCode: KILLED, denials: [limit], ...collected };
  const hasFailed = exitCode !== 0 && stopped !== "cancelled";
  const failed = { boundary, cwd, env: variables, hidden: secrets, exitCode, output, seen };
  const denials = hasFailed ? explainFailure(spec, failed) : [];
  return { ok: true, exitCode, ...(stopped && { stopped }), denials, ...collected };
}
