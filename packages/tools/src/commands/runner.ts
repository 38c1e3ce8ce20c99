import { randomUUID } from "node:crypto";
import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { catchDiskErrors, entryAt, failure, ifReachable, keepHead, type Outcome, removeTree } from "@understudy/base";
import type { Confinement, Layer, LayerRun, Layers } from "@understudy/confinement";
import type { CommandOptions } from "@understudy/confinement/options";
import { createLander } from "../landing/land.js";
import type { Files } from "../workspace/files.js";
import { shellOf } from "./admit.js";
import { type Executed, execute } from "./execute.js";
import { type Drafted, draftedIn, foldersLosingFiles, storeReplacements } from "./patch.js";
import type { CheckLayer, CheckRequest, CommandRequest, CommandRunner } from "./runner-types.js";

export interface CommandRunnerSpec {
  files: Files;
  layers: Layers;
  confinement: Pick<Confinement, "name">;
  options: CommandOptions;
  /** False in verify mode. */
  lands: boolean;
  /** For the runner's own files. It need not exist yet, and its owner removes it. */
  privateFolder: string;
}

/** How the model names its scratch folder, in commands and to the file tools. */
export const SCRATCH_NAME = "$TMPDIR";

const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/** Nothing is set up until the first command. `close` drops the model's layer. */
export function createCommandRunner(spec: CommandRunnerSpec): CommandRunner & { close(): Promise<void> } {
  const { files, layers, confinement, options, privateFolder } = spec;
  const { tree, redactor } = files;
  const { top } = layers;
  const lander = createLander(files, top, privateFolder);
  const executionSpec = { ...files, top, confinement, options, maxOutputChars: files.limits.max_tool_output_chars };
  let branch: Layer | undefined;
  let savedOutputs = 0;
  let sharesScratch = false;

  function ownLayer(): Layer {
    branch ??= layers.first.branch();
    return branch;
  }

  /** File tools are not confined, so they never run while a command could swap a link in the scratch folder. */
  function runOn<Value>(
    layer: () => Layer,
    extra: () => Drafted | undefined,
    request: CommandRequest,
    conclude: (executed: Executed) => Promise<Value>,
  ): Promise<Outcome<Value>> {
    return files.order.alone(async () => {
      const outcome = await catchDiskErrors("Running the command", async (): Promise<Outcome<Value>> => {
        if (!entryAt(files.root)) return failure("workspace_unusable", `The workspace ${files.root} no longer exists.`);
        await files.secretFiles.catchUp();
        const executed = await execute(executionSpec, layer(), draftedIn(tree, top, extra()), request);
        return executed.ok ? { ok: true, ...(await conclude(executed)) } : executed;
      });
      return outcome.ok ? outcome : failure(outcome.code, redactor.mask(outcome.message));
    });
  }

  /** What is cut from the output can be read in the scratch folder. */
  function shownOutput({ output }: Executed): string {
    const scratch = output.isCut() ? ownLayer().scratch() : undefined;
    if (!scratch?.ok) return output.text();
    const name = `output-${++savedOutputs}.log`;
    const isSaved = ifReachable(() => {
      // "wx" follows no link that a command may have left under that name.
      writeFileSync(join(scratch.folder, name), output.whole(), { flag: "wx" });
      return true;
    });
    return output.text(isSaved ? `${SCRATCH_NAME}/${name}` : undefined);
  }

  function checkLayer(
    layer: Layer,
    extra: () => Drafted | undefined,
    close: (runs: LayerRun[]) => Promise<void>,
  ): CheckLayer {
    const runs: LayerRun[] = [];
    return {
      run: (request) =>
        runOn(
          () => layer,
          extra,
          { ...request, isCheck: true },
          async ({ execution, output, run }) => {
            runs.push(run);
            const wrote = await lander.sourceAmong(run);
            return { ...execution, output: output.text(), whole: output.whole(), kept: keptFiles(run, request), wrote };
          },
        ),
      close: () => close(runs),
    };
  }

  const none = () => undefined;
  return {
    run: (request) =>
      runOn(ownLayer, none, request, async (executed) => {
        const { execution, run } = executed;
        const refusal = run.stopped === "cancelled" ? "cancelled" : spec.lands ? undefined : "verify_mode";
        return { ...execution, output: shownOutput(executed), ...(await lander.land(ownLayer(), run, refusal)) };
      }),
    runAsCheck: (request) =>
      runOn(ownLayer, none, { ...request, isCheck: true }, async (executed) => {
        const { execution, output, run } = executed;
        const kept = keptFiles(run, request);
        const landing = await lander.land(ownLayer(), run, "check");
        const wrote = landing.takenBack.map(({ path }) => path);
        return { ...execution, ...landing, output: shownOutput(executed), whole: output.whole(), kept, wrote };
      }),
    openBaseline: () =>
      checkLayer(layers.first, none, async (runs) => {
        for (const run of runs) await lander.land(layers.first, run, "check");
      }),
    openCheckLayer(replacements = new Map(), mayGo = () => true) {
      const layer = layers.first.branch();
      const folder = join(privateFolder, randomUUID());
      let stored: Drafted | undefined;
      const extra = () => {
        stored ??= {
          patch: storeReplacements(replacements, tree, folder),
          removedFolders: foldersLosingFiles(replacements).filter(mayGo),
        };
        return stored;
      };
      return checkLayer(layer, extra, async () => {
        await Promise.all([layer.close(), replacements.size > 0 && removeTree(folder)]);
      });
    },
    scratch() {
      sharesScratch = true;
      return ownLayer().scratch();
    },
    sharesScratch: () => sharesScratch,
    hasShell: shellOf(executionSpec) !== undefined,
    label: (text, maxChars) => keepHead(redactor.mask(text).replace(/\p{Cc}+/gu, " "), maxChars),
    close: async () => branch?.close(),
  };
}

function keptFiles({ changes }: LayerRun, { keep }: CheckRequest): Map<string, Buffer> {
  const kept = new Map<string, Buffer>();
  let room = MAX_KEPT_BYTES;
  for (const { path, file } of changes) {
    const stats = file && keep?.(path) ? lstatSync(file) : undefined;
    const bytes = file && stats?.isFile() && stats.size <= room ? ifReachable(() => readFileSync(file)) : undefined;
    if (!bytes) continue;
    kept.set(path, bytes);
    room -= bytes.length;
  }
  return kept;
}
