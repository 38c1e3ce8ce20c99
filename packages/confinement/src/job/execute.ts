import { join } from "node:path";
import { isWithin, type Outcome, relativeName, statOf } from "@understudy/base";
import type { Boundary, SharedFolder } from "../backends/boundary.js";
import type { LayerCommand, LayerRun } from "../layer/layer.js";
import type { Storage } from "../layer/storage.js";
import { hardLinksTo, targetOf } from "../project/aliases.js";
import { cleanGitSettings } from "../project/git-settings.js";
import type { Survey } from "../project/survey.js";
import { commandEnvironment } from "../toolchain/environment.js";
import { activate, resolveProgram } from "../toolchain/program.js";
import { explainFailure } from "./explain.js";
import type { JobFolders } from "./folders.js";
import type { LayersSpec } from "./spec.js";
import type { Surroundings } from "./surroundings.js";

/** Enough of a command's output to explain its failure. */
const MAX_EVIDENCE_CHARS = 100_000;

/** Where a command runs. */
export interface Stage {
  top: string;
  kind: "overlay" | "mirror";
  storage: Storage;
  survey: Survey;
  surroundings: Surroundings;
  folders: JobFolders;
  home: SharedFolder;
  temporary: SharedFolder;
}

export async function execute(spec: LayersSpec, stage: Stage, command: LayerCommand): Promise<Outcome<LayerRun>> {
  const { confinement, options, env, redactor, root } = spec;
  const { top, survey, surroundings, folders, home, temporary } = stage;
  const { cwd } = command;
  const activation = activate(cwd, top, env);
  const program = resolveProgram(command.argv[0] ?? "", { cwd, top, env, activation });
  if (!program.ok) return program;

  const secrets = survey.findings.flatMap(({ kind, path, isLink }) =>
    kind !== "secret" && kind !== "socket" ? [] : isLink ? (targetOf(path, top, root) ?? []) : path,
  );
  const hidden = [...new Set([...secrets, ...hardLinksTo(secrets, top, survey)])];
  if (isWithin(folders.state, top)) hidden.push(relativeName(top, folders.state));
  const repositories = survey.findings.flatMap(({ kind, path }) => (kind === "repository" ? join(top, path) : []));
  const cleanCopies = cleanGitSettings([...surroundings.gitFolders, ...repositories], redactor).map(
    ({ path, text }) => ({ path, copy: folders.fileWith(text) }),
  );
  const patch = new Map(command.patch);
  if (stage.kind === "overlay") {
    for (const { path, copy } of cleanCopies) if (isWithin(path, top)) patch.set(relativeName(top, path), copy);
  }
  const prepared = await stage.storage.prepare(patch, hidden, command.signal);
  if (!prepared.ok) return prepared;

  const { view, relocation } = prepared;
  const lent = view.kind === "mirror" ? view.lent.map((path) => join(top, path)) : [];
  const gitData = confinement.mounts ? surroundings.outerGitData : [];
  const isIn = (places: readonly string[], path: string) => places.some((place) => isWithin(path, place));
  const cache = folders.buildCache(command.isCheck ? "checks" : "worker");
  const boundary: Boundary = {
    top,
    view,
    home,
    temporary,
    buildCache: { folder: cache, shownAt: confinement.mounts ? "/run/understudy/cache" : cache },
    privateFolder: folders.own,
    readable: [...surroundings.readable, ...gitData],
    writable: surroundings.writable,
    downloads: surroundings.downloads,
    hidden: hidden
      .map((path) => join(top, path))
      .filter((path) => isIn(lent, path))
      .map((path) => ({ path, isFolder: statOf(path)?.isDirectory() === true })),
    cleanCopies: confinement.mounts ? cleanCopies.filter(({ path }) => isIn([...lent, ...gitData], path)) : [],
    network: options.allow_network ? "open" : options.allow_loopback ? "loopback" : "closed",
    ports: options.allow_network ? [] : options.allow_ports,
  };
  const confined = { home: home.shownAt, buildCache: boundary.buildCache.shownAt, variables: surroundings.variables };
  const variables = {
    ...commandEnvironment({
      env,
      options,
      activation,
      temporary: temporary.shownAt,
      confined: confinement.name === "none" ? undefined : confined,
    }),
    ...command.env,
  };

  let evidence = "";
  const receive = (text: string) => {
    evidence += text;
    if (evidence.length > 2 * MAX_EVIDENCE_CHARS) evidence = evidence.slice(-MAX_EVIDENCE_CHARS);
    command.onOutput(text);
  };
  const output = relocation?.output(receive);
  const relocate = (text: string) => relocation?.toMirror(text) ?? text;
  const ended = await confinement.run(
    {
      argv: command.argv.with(0, program.path).map(relocate),
      cwd: relocate(cwd),
      env: relocation?.environment(variables) ?? variables,
      timeoutMs: command.timeoutMs,
      signal: command.signal,
      onOutput: output?.write ?? receive,
    },
    boundary,
  );
  output?.end();
  const merged = ended.ok ? ended.merged : undefined;
  const collected = await prepared.collect(merged).finally(() => merged?.release());
  if (!ended.ok) return ended;

  const { exitCode, stopped } = ended;
  const denials =
    exitCode === 0 || stopped === "cancelled"
      ? []
      : explainFailure({
          backEnd: confinement.name,
          boundary,
          root,
          cwd,
          hidden: hidden.map((path) => join(top, path)),
          output: evidence,
          seen: ended.denials,
        });
  return {
    ok: true,
    exitCode,
    ...(stopped && { stopped }),
    denials: denials.map((each) => ({ ...each, subject: redactor.mask(each.subject).replace(/\p{Cc}/gu, "?") })),
    ...collected,
  };
}
