import { join } from "node:path";
import { relativeName } from "@understudy/base";
import type { Tree } from "@understudy/changes";
import type { Layer, LayerChange, LayerRun } from "@understudy/confinement";
import type { Files } from "../workspace/files.js";
import { foldersOf } from "../workspace/folders.js";
import { writeChanges } from "../workspace/write-changes.js";
import { createIgnoreRules, holdsIgnoreRules } from "./ignored.js";
import { planLanding } from "./plan.js";
import type { TakenBack } from "./taken-back.js";
import { createCacheFilter, isOutside, looksBuilt } from "./tool-output.js";

/** What became of a command's changes. Paths are relative to the workspace. */
export interface Landing {
  landed: string[];
  takenBack: TakenBack[];
  /** Ignored files that existed and do not look like build output. Their change stays on the layer. */
  layerOnly: string[];
}

type Changes = Pick<LayerRun, "changes" | "removedFolders" | "wasOvertaken">;

export interface Lander {
  /** With `refusal` nothing lands. Either way the layer is left with only build output. */
  land(layer: Layer, run: Changes, refusal?: TakenBack["cause"]): Promise<Landing>;
  /** The changed paths that are neither ignored nor a tool's cache. */
  sourceAmong(run: Changes): Promise<string[]>;
}

export function createLander(files: Files, top: string, privateFolder: string): Lander {
  const { root, tree, paths } = files;
  const findIgnored = createIgnoreRules(tree, files.env, join(privateFolder, "git"));
  const withoutCaches = createCacheFilter(tree);
  const fromRoot = (path: string) => (top === root ? path : relativeName(root, join(top, path)));
  const fromTop = (path: string) => (top === root ? path : relativeName(top, join(root, path)));

  const exists = (path: string) => !isOutside(path) && tree.stat(path) !== undefined;

  /** Undefined if git could not say. An ignored path counts as source only when the scope names it. */
  async function ignoredAmong(changed: readonly string[]): Promise<Set<string> | undefined> {
    if (changed.length === 0) return new Set();
    const folders = paths.literalScope
      .map((named) => `${named}/`)
      .filter((folder) => changed.some((path) => path.startsWith(folder)));
    const ignored = await findIgnored([...changed, ...folders]);
    if (!ignored) return undefined;
    const named = new Set(paths.literalScope);
    const namedFolders = folders.filter((folder) => ignored.has(folder));
    const isNamed = (path: string) => named.has(path) || namedFolders.some((folder) => path.startsWith(folder));
    return new Set(changed.filter((path) => ignored.has(path) && !isNamed(path)));
  }

  async function write(source: readonly LayerChange[], removedFolders: readonly string[], run: Changes) {
    // A command saw the draft's own file, whatever the user has done to theirs. Apply merges the two.
    const drafted = tree.patch();
    const { writes, takenBack } = planLanding(
      files,
      source,
      (path) => !drafted.has(path) && run.wasOvertaken(fromTop(path)),
    );
    const cleared = foldersOf(writes.map(({ path }) => `${path}/`));
    const removeFolders = removedFolders.filter(
      (folder) => exists(folder) && (cleared.has(folder) || paths.judgeWrite(folder).ok),
    );
    // The command saw a folder's place free, so what is still there of it holds no file that it could see.
    for (const { path, to } of writes) if (to !== null) removeFolders.push(...foldersAt(tree, path));
    const isEmpty = writes.length + removeFolders.length === 0;
    const written = isEmpty ? undefined : await writeChanges(files, writes, { by: "command", removeFolders });
    const lost = new Set(written?.ok ? written.conflicts : writes.map(({ path }) => path));
    const landed = writes.map(({ path }) => path).filter((path) => !lost.has(path));
    // The model has not seen the new text, and need not read it again for one exact Edit.
    for (const path of landed) files.seen.delete(path);
    const cause = written?.ok ? ("overtaken" as const) : ("failed" as const);
    return { landed, takenBack: [...takenBack, ...Array.from(lost, (path) => ({ path, cause }))] };
  }

  /**
   * A command may add an ignore rule and the files that it covers at once, so rules land first. A file of the user's
   * that the old rules covered stays ignored, since nobody meant the job to have it.
   */
  async function landRules(changes: readonly LayerChange[], asked: readonly string[], run: Changes) {
    const before = await ignoredAmong(asked);
    const rules = changes.filter(({ path, file }) => holdsIgnoreRules(path) && before?.has(path) === false && file);
    const { landed } = await write(rules, [], run);
    if (landed.length === 0) return { landed, ignored: before };
    const after = await ignoredAmong(asked);
    const kept = [...(before ?? [])].filter((path) => exists(path.replace(/\/$/, "")));
    return { landed, ignored: after && new Set([...after, ...kept]) };
  }

  const changesOf = (run: Changes) =>
    withoutCaches(run.changes.map(({ path, file }) => ({ path: fromRoot(path), file })));

  return {
    async sourceAmong(run) {
      const changed = changesOf(run).map(({ path }) => path);
      const ignored = await ignoredAmong(changed);
      return changed.filter((path) => !ignored?.has(path));
    },
    async land(layer, run, refusal) {
      const changes = changesOf(run);
      // Git knows a folder by its slash.
      const folders = withoutCaches(run.removedFolders.map((path) => ({ path: `${fromRoot(path)}/`, file: null })));
      const asked = [...changes, ...folders].map(({ path }) => path);
      const { landed: rules, ignored } = await landRules(refusal ? [] : changes, asked, run);
      const source = changes.filter(({ path }) => !ignored?.has(path) && !rules.includes(path));
      const removedFolders = folders.filter(({ path }) => !ignored?.has(path)).map(({ path }) => path.slice(0, -1));
      const cause = refusal ?? (ignored ? undefined : "failed");
      const { landed, takenBack } = cause
        ? { landed: [], takenBack: source.map(({ path }) => ({ path, cause })) }
        : await write(source, removedFolders, run);

      const settled = [...removedFolders, ...rules, ...source.map(({ path }) => path)];
      if (settled.length > 0) await layer.forget(settled.map(fromTop));
      const isLayerOnly = (path: string) => ignored?.has(path) && !looksBuilt(path) && exists(path);
      return {
        landed: [...rules, ...landed].sort(),
        takenBack,
        layerOnly: changes.map(({ path }) => path).filter((path) => isLayerOnly(path) && !rules.includes(path)),
      };
    },
  };
}

/** The folder at this path, if it is one, and all the folders in it. */
const foldersAt = (tree: Tree, path: string): string[] =>
  tree.stat(path)?.isDirectory()
    ? [path, ...tree.list(path).flatMap((name) => foldersAt(tree, `${path}/${name}`))]
    : [];
