import { duration, type Figure, ratio } from "../harness/figure.js";
import { call, FINISH, FIX_SUM, READ_SUM } from "../harness/model.js";
import { timeProgram } from "../harness/processes.js";
import { IDLE_COMMAND, LARGE, repositoryOf } from "../harness/repository.js";
import { type Stage, timeJob, WORKER, withStage } from "../harness/stage.js";
import { median, medians } from "../harness/timing.js";
import type { Run } from "./index.js";

/** Each with its targets: milliseconds to the first command, and a later one's extra time in runs of `git status`. */
const LAYERS = [
  { name: "Overlay", confinement: "bubblewrap", layer: "overlay", firstMs: 1000, extra: 1 },
  { name: "Mirror", confinement: "bubblewrap", layer: "mirror", firstMs: 2000, extra: 3 },
  { name: "Mirror under Landlock", confinement: "landlock", layer: "mirror", firstMs: 2000, extra: 3 },
];

const IDLE = call("Run", { command: IDLE_COMMAND }, /v\d+\.\d+/);
const WRITE = call("Run", { command: `${IDLE_COMMAND} > version.txt` }, /Changed: version\.txt/);
const TURNS = [READ_SUM, FIX_SUM, IDLE, IDLE, WRITE, IDLE, FINISH];

async function measureLayer(stage: Stage, root: string, spec: (typeof LAYERS)[number]): Promise<Figure[]> {
  const { name, confinement, layer, firstMs, extra } = spec;
  const host = await stage.serve(WORKER, root, { DEEPSEEK_MCP_CONFINEMENT: confinement, DEEPSEEK_MCP_LAYER: layer });
  async function timeIsolatedJob() {
    const { ms, task } = await timeJob(stage, host, TURNS, { mode: "write", isolation: "copy" });
    const [, , , second = 0, writing = 0, last = 0] = task.turnMs;
    const afterLastTurn = performance.now() - (task.repliedAt ?? 0);
    return { first: ms - afterLastTurn - second - writing - last, idle: median([second, last]), writing, job: ms };
  }
  const { first: unkept } = await timeIsolatedJob();
  const ms = await medians(5, async () => ({
    status: await timeProgram({ argv: ["git", "status"], cwd: root }, /clean/),
    bare: await timeProgram({ argv: IDLE_COMMAND.split(" ") }),
    ...(await timeIsolatedJob()),
  }));
  const status = { name: "`git status`", value: ms.status };
  return [
    duration(`${name}: from the request to the end of the first command`, ms.first, firstMs),
    duration(`${name}: the same in the project's first job (one run)`, unkept),
    ratio(`${name}: extra time of a later command`, ms.idle - ms.bare, status, extra),
    ratio(`${name}: the same when it writes a file`, ms.writing - ms.bare, status, extra),
    duration(`${name}: the whole job, with an edit and four commands`, ms.job),
  ];
}

/** An isolated job in a repository of 100,000 files, over MCP. */
export async function measureLayers({ folder }: Run): Promise<Figure[]> {
  const root = await repositoryOf(folder, LARGE);
  const figures: Figure[] = [];
  for (const spec of LAYERS) figures.push(...(await withStage(folder, (stage) => measureLayer(stage, root, spec))));
  return figures;
}
