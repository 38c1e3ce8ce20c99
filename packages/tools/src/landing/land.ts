import { join } from "node:path";
import { relativeName } from "@understudy/base";
import type { Layer, LayerChange, LayerRun } from "@understudy/confinement";
import type { Files } from "../workspace/files.js";
import { foldersOf } from "../workspace/folders.js";
import { writeChanges } from "../workspace/write-changes.js";
import { createIgnoreRules } from "./ignored.js";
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

  /** Undefined if git could not say. An ignored path counts as source only when the scope names it. */
  async function ignoredAmong(changes: readonly LayerChange[]): Promise<Set<string> | undefined> {
    if (changes.length === 0) return new Set();
    const changed = changes.map(({ path }) => path);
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

  async function write(source: readonly LayerChange[], run: Changes): Promise<Omit<Landing, "layerOnly">> {
    const { writes, takenBack } = planLanding(files, source, (path) => run.wasOvertaken(fromTop(path)));
    const holders = foldersOf(writes.map(({ path }) => path));
    const removeFolders = run.removedFolders.map(fromRoot).filter((folder) => holders.has(folder));
    const written = writes.length > 0 ? await writeChanges(files, writes, { by: "command", removeFolders }) : undefined;
    const lost = new Set(written?.ok ? written.conflicts : writes.map(({ path }) => path));
    const landed = writes.map(({ path }) => path).filter((path) => !lost.has(path));
    // The model has not seen the new text, and need not read it again for one exact Edit.
    for (const path of landed) files.seen.delete(path);
    const cause = written?.ok ? ("overtaken" as const) : ("failed" as const);
    return { landed, takenBack: [...takenBack, ...Array.from(lost, (path) => ({ path, cause }))] };
  }

  const changesOf = (run: Changes) =>
    withoutCaches(run.changes.map(({ path, file }) => ({ path: fromRoot(path), file })));

  return {
    async sourceAmong(run) {
      const changes = changesOf(run);
      const ignored = await ignoredAmong(changes);
      return changes.map(({ path }) => path).filter((path) => !ignored?.has(path));
    },
    async land(layer, run, refusal) {
      const changes = changesOf(run);
      // A command may add an ignore rule and the files that it covers at once.
      const isRules = ({ path }: LayerChange) => !refusal && /(?:^|\/)\.gitignore$/.test(path) && exists(path);
      const exists = (path: string) => !isOutside(path) && tree.stat(path) !== undefined;
      const rules = changes.filter(isRules);
      const first = await write(rules, run);
      const rest = changes.filter((change) => !rules.includes(change));
      const ignored = await ignoredAmong(rest);
      const source = rest.filter(({ path }) => !ignored?.has(path));
      const cause = refusal ?? (ignored ? undefined : "failed");
      const second = cause
        ? { landed: [], takenBack: source.map(({ path }) => ({ path, cause })) }
        : await write(source, run);

      const settled = [...rules, ...source].map(({ path }) => fromTop(path));
      const holders = foldersOf(settled);
      const emptied = run.removedFolders.filter((folder) => holders.has(folder));
      if (settled.length > 0) await layer.forget([...emptied, ...settled]);
      return {
        landed: [...first.landed, ...second.landed].sort(),
        takenBack: [...first.takenBack, ...second.takenBack],
        layerOnly: [...(ignored ?? [])].filter((path) => !looksBuilt(path) && exists(path)),
      };
    },
  };
}
