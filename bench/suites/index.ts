import type { Figure } from "../harness/figure.js";
import type { Replay } from "./verdict/history.js";

export interface Run {
  /** Scratch space that the suites of one run share. */
  folder: string;
  /** Where the peers are installed, when they take part. */
  peers?: string;
  /** Whether the real model may be asked, and paid. */
  live?: boolean;
  /** What the verdict suite replays. */
  replay?: Replay;
  /** The folder of jobs that the cheats suite plays. */
  cheats?: string;
}

const suite = (load: () => Promise<(run: Run) => Promise<Figure[]>>, { isCheck = false } = {}) => ({ load, isCheck });

/** A check runs only when named, and a missed target fails it. */
export const SUITES = {
  task: suite(async () => (await import("./task.js")).measureTask),
  startup: suite(async () => (await import("./startup.js")).measureStartup),
  sandbox: suite(async () => (await import("./sandbox.js")).measureSandbox),
  layers: suite(async () => (await import("./layers.js")).measureLayers),
  jobs: suite(async () => (await import("./jobs.js")).measureJobs),
  growth: suite(async () => (await import("./growth.js")).measureGrowth),
  search: suite(async () => (await import("./search.js")).measureSearch),
  cache: suite(async () => (await import("./cache.js")).measureCache),
  verdict: suite(async () => (await import("./verdict.js")).measureVerdict, { isCheck: true }),
  cheats: suite(async () => (await import("./cheats.js")).measureCheats, { isCheck: true }),
  load: suite(async () => (await import("./load.js")).measureLoad, { isCheck: true }),
  faults: suite(async () => (await import("./faults.js")).checkFaults, { isCheck: true }),
};

export type SuiteName = keyof typeof SUITES;
