import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { catchDiskErrors, createCallOrder, failure, type Outcome } from "@understudy/base";
import type { ChangeRecorder } from "@understudy/changes";
import type { Confinement } from "@understudy/confinement";
import type { CommandOptions } from "@understudy/confinement/options";
import type { PathPolicy, Redactor } from "@understudy/policy";
import { createCommandRunner } from "../commands/index.js";
import type { CommandRunner } from "../commands/runner-types.js";
import type { OutputLimits, ToolOptions } from "../options.js";
import { lineCount, readText, staleReads } from "../read/inspect.js";
import { scopeFilter } from "../search/file-filter.js";
import { type FileList, listFiles } from "../search/list-files.js";
import { safeguardsOf } from "../secrets/safeguards.js";
import type { Files } from "./files.js";
import { recallReads, rememberReads } from "./memory.js";

export interface WorkspaceSpec {
  root: string;
  paths: PathPolicy;
  redactor: Redactor;
  tools: Pick<ToolOptions, "max_write_bytes">;
  limits: OutputLimits;
  commands: CommandOptions;
  env: Readonly<Record<string, string | undefined>>;
  /** Without one, the workspace runs no commands. */
  confinement?: Confinement;
  recorder?: ChangeRecorder;
  quarantineFolder?: string;
  /** Says that `root` is a private copy of `origin.root`. */
  origin?: { root: string; borrowed: string[] };
  /** What `rememberedReads` returned, in this process or an earlier one. */
  reads?: Readonly<Record<string, string>>;
}

export interface Workspace {
  /** The real path of the folder. */
  root: string;
  commands?: CommandRunner;
  /** What `createTools` binds the file tools to. */
  files: Files;
  /** The start of a text file, through the policy and masked. It does not count as the model's Read. */
  readText(path: string, maxChars: number): Promise<Outcome<{ text: string; cut: boolean }>>;
  /** The first `limit` of the paths that Glob can show, sorted. `globs` narrow them as a scope would. */
  listFiles(query: { globs?: readonly string[]; limit: number }): Promise<Outcome<FileList>>;
  lineCount(path: string): Promise<Outcome<{ lines: number }>>;
  rememberedReads(): Record<string, string>;
  /** Files that have changed or gone since the model last saw them. */
  staleReads(): Promise<string[]>;
  /** Waits for the calls under way, then removes what commands left behind. */
  close(): Promise<void>;
}

export async function openWorkspace(spec: WorkspaceSpec): Promise<Outcome<{ workspace: Workspace }>> {
  const found = await catchDiskErrors(`Opening the workspace ${spec.root}`, () => findRoot(spec.root));
  if (!found.ok) return failure("workspace_unusable", `${found.message} Name a folder that exists.`);
  const { root } = found;
  const { limits, env, confinement, recorder, quarantineFolder, origin } = spec;
  const { paths, redactor, secretFiles, repository } = await safeguardsOf(origin?.root ?? root, spec);
  const order = createCallOrder();
  const files: Files = {
    root,
    // Confined commands see a private copy at its original's path, and print that path.
    rootAliases: [resolve(spec.root), ...(origin ? [origin.root] : [])],
    origin,
    paths,
    redactor,
    limits,
    maxWriteBytes: spec.tools.max_write_bytes,
    recorder,
    ...recallReads(spec.reads),
    secretFiles,
    repository,
    order,
    env,
  };
  const runner =
    confinement &&
    createCommandRunner({
      root,
      paths,
      redactor,
      options: spec.commands,
      env,
      confinement,
      maxOutputChars: limits.max_tool_output_chars,
      recorder,
      quarantineFolder,
      origin,
    });
  const commands = runner && apartFromFileTools(runner, files);
  const look = <Value>(action: string, work: () => Promise<Value>) => order.shared(() => catchDiskErrors(action, work));
  return {
    ok: true,
    workspace: {
      root,
      commands,
      files,
      readText: (path, maxChars) => look(`Reading ${path}`, () => readText(files, path, maxChars)),
      listFiles: (query) =>
        look("Listing files", () => listFiles(files, ".", scopeFilter(query.globs, origin?.root ?? root), query.limit)),
      lineCount: (path) => look(`Reading ${path}`, () => lineCount(files, path)),
      rememberedReads: () => rememberReads(files),
      staleReads: () => order.shared(() => staleReads(files)),
      close: () => order.alone(() => runner?.close()),
    },
  };
}

function findRoot(given: string): Outcome<{ root: string }> {
  if (given === "" || given.includes("\0")) return failure("bad_path", `${JSON.stringify(given)} is not a path.`);
  const root = realpathSync.native(given);
  return statSync(root).isDirectory() ? { ok: true, root } : failure("not_a_folder", `${given} is not a folder.`);
}

/** File tools are not confined, so a command must never be able to swap a link under one. */
function apartFromFileTools(runner: CommandRunner, { order, secretFiles }: Files): CommandRunner {
  return { ...runner, run: (request) => order.alone(() => secretFiles.catchUp().then(() => runner.run(request))) };
}
