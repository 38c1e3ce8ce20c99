import { randomUUID } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import {
  catchDiskErrors,
  createCallOrder,
  type Environment,
  failure,
  type Outcome,
  removeTree,
} from "@understudy/base";
import { openJournal, openTree, type Tree } from "@understudy/changes";
import { type Confinement, type Layers, type LayersSpec, openLayers } from "@understudy/confinement";
import type { CommandOptions } from "@understudy/confinement/options";
import type { PathPolicy, Redactor } from "@understudy/policy";
import { createCommandRunner } from "../commands/runner.js";
import type { CommandRunner } from "../commands/runner-types.js";
import type { OutputLimits, ToolOptions } from "../options.js";
import { readText, staleReads } from "../read/inspect.js";
import { scopeFilter } from "../search/file-filter.js";
import { filesContaining } from "../search/files-containing.js";
import { type FileList, listFiles } from "../search/list-files.js";
import { safeguardsOf } from "../secrets/safeguards.js";
import type { Files } from "../workspace/files.js";
import { recallReads, rememberReads } from "../workspace/memory.js";
import { createPathRouter, type EnclosingFolder, type RoutePath } from "./route-path.js";
import { touchedSince } from "./touched.js";

export interface WorkspaceSpec extends Pick<LayersSpec, "postpone"> {
  root: string;
  paths: PathPolicy;
  redactor: Redactor;
  tools: Pick<ToolOptions, "max_write_bytes">;
  limits: OutputLimits;
  commands: CommandOptions;
  env: Environment;
  /** Without one, the workspace runs no commands. Its trial may still be running while the workspace opens. */
  confinement?: Confinement | Promise<Confinement | undefined>;
  /** Whether commands' changes land. By default they do. */
  commandsWrite?: boolean;
  /** Keeps mirrors and build caches for later workspaces. Without it they go on `close`. */
  stateFolder?: string;
  /** For the workspace's own files: made when needed, and removed on `close`. By default a temporary folder. */
  privateFolder?: string;
  /** Another workspace's layers, so that commands start from its baseline. They stay open on `close`. */
  layers?: Layers;
  /** Where writes go, and their journal. By default the root, with a journal that goes on `close`. */
  target?: { tree: Tree; journalFolder: string };
  /** A folder around the root that the file tools may read too. */
  enclosing?: EnclosingFolder;
  /** What `rememberedReads` returned, in this process or an earlier one. */
  reads?: Readonly<Record<string, string>>;
}

export interface Workspace {
  /** The real path of the folder. */
  root: string;
  /** The folder around it that the file tools may read too. */
  enclosingRoot?: string;
  commands?: CommandRunner;
  layers?: Layers;
  /** What `createTools` binds the file tools to. */
  files: Files;
  /** For `readChanges` and `undoChanges`. It exists from the first write. */
  journalFolder: string;
  route: RoutePath;
  /** The start of a text file, through the policy and masked. It does not count as the model's Read. */
  readText(path: string, maxChars: number): Promise<Outcome<{ text: string; cut: boolean }>>;
  /** The first `limit` of the paths that Glob can show, sorted. `globs` narrow them as a scope would. */
  listFiles(query: { globs?: readonly string[]; limit: number }): Promise<Outcome<FileList>>;
  /** The first of the files that Grep can search and that hold this text. */
  filesContaining(text: string): Promise<Outcome<{ paths: string[] }>>;
  /** The files that Glob can show, and the folders that hold them, which were changed after this time. */
  touchedSince(timeMs: number): Promise<Outcome<{ files: string[]; folders: string[] }>>;
  /** For the tools of another model, which has read nothing yet and does not reach the scratch folder. */
  forAnotherReader(): Pick<Workspace, "files" | "route">;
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
  const { limits, env, commands: options, postpone } = spec;
  const { paths, redactor, secretFiles, repository } = await safeguardsOf(root, spec);
  const confinement = await spec.confinement;
  const privateFolder = spec.privateFolder ?? join(tmpdir(), `understudy-${randomUUID()}`);
  const tree = spec.target?.tree ?? openTree(root);
  const journalFolder = spec.target?.journalFolder ?? join(privateFolder, "journal");
  const order = createCallOrder();
  const files: Files = {
    root,
    rootAliases: [resolve(spec.root)],
    tree,
    journal: openJournal({ tree, folder: journalFolder }),
    writes: { count: 0, failures: new Set() },
    paths,
    redactor,
    limits,
    maxWriteBytes: spec.tools.max_write_bytes,
    ...recallReads(spec.reads),
    secretFiles,
    repository,
    order,
    env,
  };
  const stateFolder = spec.stateFolder ?? join(privateFolder, "layers");
  const ownLayers = spec.layers
    ? undefined
    : confinement && openLayers({ confinement, root, paths, redactor, options, env, stateFolder, postpone });
  const layers = spec.layers ?? ownLayers;
  const lands = spec.commandsWrite ?? true;
  const commands =
    layers && confinement && createCommandRunner({ files, layers, confinement, options, lands, privateFolder });
  const around = { enclosing: spec.enclosing, scratch: commands?.scratch, privateFolder };
  const route = createPathRouter(files, around);
  const look = <Value>(action: string, work: () => Promise<Value>) => order.shared(() => catchDiskErrors(action, work));
  const lookAt = <Value>(given: string, work: (files: Files, path: string) => Promise<Value>) =>
    look(`Reading ${given}`, () => {
      const routed = route(given);
      return work(routed.files, routed.path);
    });
  return {
    ok: true,
    workspace: {
      root,
      enclosingRoot: spec.enclosing?.root,
      commands,
      layers,
      files,
      journalFolder,
      route,
      readText: (given, maxChars) => lookAt(given, (files, path) => readText(files, path, maxChars)),
      listFiles: (query) =>
        look("Listing files", () => listFiles(files, ".", scopeFilter(query.globs, root), query.limit)),
      filesContaining: (text) => look("Searching", () => filesContaining(files, text)),
      touchedSince: (timeMs) => look("Listing files", () => touchedSince(files, timeMs)),
      forAnotherReader() {
        const own = { ...files, ...recallReads() };
        return { files: own, route: createPathRouter(own, { ...around, scratch: undefined }) };
      },
      rememberedReads: () => rememberReads(files),
      staleReads: () => order.shared(() => staleReads(files)),
      close: () =>
        order.alone(async () => {
          await (ownLayers ?? commands)?.close();
          await files.journal.close();
          await removeTree(privateFolder);
        }),
    },
  };
}

function findRoot(given: string): Outcome<{ root: string }> {
  if (given === "" || given.includes("\0")) return failure("bad_path", `${JSON.stringify(given)} is not a path.`);
  const root = realpathSync.native(given);
  return statSync(root).isDirectory() ? { ok: true, root } : failure("not_a_folder", `${given} is not a folder.`);
}
