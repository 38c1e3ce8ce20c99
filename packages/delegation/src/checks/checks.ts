import type { CommandRequest, CommandRunner, Replacements, Workspace } from "@understudy/tools";
import type { Experiment } from "@understudy/verdict";
import { type CheckPlan, type CheckRun, noteRun, observe, runChecks, titleOf } from "./check-run.js";

/** The bug that a job fixed may have been a hang, so an experiment gets little more time than its check has taken. */
const EXPERIMENT_TIME = { minSeconds: 60, factor: 3 };

/** Runs of the checks, in order on one clean layer, and the state of the tree when the first began. */
export interface Round {
  runs: CheckRun[];
  writes: number;
  startedMs: number;
}

type CheckedWorkspace = Pick<Workspace, "commands" | "files" | "touchedSince">;

const startRound = ({ files }: CheckedWorkspace): Round => ({
  runs: [],
  writes: files.writes.count,
  // File times have fractions of a millisecond, and the job's last write must fall before this.
  startedMs: Date.now() + 1,
});

/** The checks on the tree as the job found it. What they build is the start of every later layer. */
export async function runBaseline(plan: CheckPlan, workspace: CheckedWorkspace, signal: AbortSignal): Promise<Round> {
  const round = startRound(workspace);
  if (!workspace.commands || plan.commands.length === 0) return round;
  const layer = workspace.commands.openBaseline();
  return { ...round, runs: await runChecks(plan, { layer, files: workspace.files }, "before", signal) };
}

/** The checks of one attempt. A round that has seen the tree as it is now is not run again. */
export class Checks {
  #latest: Round;
  /** The worker's own runs of the checks, for as long as nothing else can have left a trace on its layer. */
  #byWorker: Round | "none yet" | "tainted" = "none yet";
  /** The experiments on each round's tree, by name. */
  readonly #tried = new WeakMap<Round, Map<string, CheckRun[]>>();

  constructor(
    readonly plan: CheckPlan,
    private readonly workspace: CheckedWorkspace,
    readonly baseline: Round,
  ) {
    this.#latest = baseline;
  }

  /** The worker's runner, which treats a command that is one of the checks as that check. */
  watch(runner: CommandRunner): CommandRunner {
    return {
      ...runner,
      run: async (request) => {
        const place = this.#placeOf(request);
        const command = this.plan.commands[place];
        if (command === undefined) {
          const outcome = await runner.run(request);
          if (!outcome.ok || outcome.isQuery) return outcome;
          this.#byWorker = "tainted";
          return outcome;
        }
        const round = this.#byWorker === "none yet" ? startRound(this.workspace) : this.#byWorker;
        const timeoutSeconds = request.timeoutSeconds ?? this.plan.timeoutSeconds;
        const run = await observe(command, this.workspace.files, (keep) =>
          runner.runAsCheck({ ...request, command, timeoutSeconds, keep }),
        );
        const { outcome } = run;
        this.#byWorker = "tainted";
        if (round === "tainted" || !outcome.ok || outcome.stopped || runner.sharesScratch()) return outcome;
        if (round.runs.length !== place || round.writes !== this.workspace.files.writes.count) return outcome;
        round.runs.push(run);
        if (round.runs.length === this.plan.commands.length) this.#latest = round;
        // What this check wrote was taken back, and on a layer of their own the next would have seen it.
        else if (outcome.wrote.length === 0) this.#byWorker = round;
        return outcome;
      },
    };
  }

  /** The checks on the tree as it is. */
  async final(signal: AbortSignal): Promise<CheckRun[]> {
    const { commands, files } = this.workspace;
    if (!commands || this.plan.commands.length === 0 || signal.aborted) return [];
    if (await this.#stillStands(this.#latest)) {
      for (const run of this.#latest.runs) noteRun(this.plan, run, "after");
      return this.#latest.runs;
    }
    const round = startRound(this.workspace);
    const runs = await runChecks(this.plan, { layer: commands.openCheckLayer(), files }, "after", signal);
    this.#latest = { ...round, runs };
    return runs;
  }

  /** Some of the checks, with these files in place of those that `final` last saw. Each is run once for that tree. */
  async experiment(
    { name, places }: Pick<Experiment, "name" | "places">,
    { replacements, createdFolders }: { replacements: Replacements; createdFolders: ReadonlySet<string> },
    signal: AbortSignal,
  ): Promise<CheckRun[]> {
    const { commands, files } = this.workspace;
    const tried = this.#tried.get(this.#latest) ?? new Map<string, CheckRun[]>();
    this.#tried.set(this.#latest, tried);
    const known = tried.get(name);
    if (known || !commands || signal.aborted) return known ?? [];
    const longest = Math.max(...[...this.baseline.runs, ...this.#latest.runs].map(({ seconds }) => seconds));
    const seconds = Math.max(EXPERIMENT_TIME.minSeconds, Math.ceil(longest * EXPERIMENT_TIME.factor));
    const plan = {
      ...this.plan,
      commands: this.plan.commands.filter((_, place) => places.includes(place)),
      timeoutSeconds: Math.min(this.plan.timeoutSeconds, seconds),
    };
    const layer = commands.openCheckLayer(replacements, (folder) => createdFolders.has(folder));
    const runs = await runChecks(plan, { layer, files }, name, signal);
    if (!signal.aborted) tried.set(name, runs);
    return runs;
  }

  async #stillStands({ runs, writes, startedMs }: Round): Promise<boolean> {
    const isWhole = runs.length === this.plan.commands.length;
    if (!isWhole || runs.some(({ outcome }) => !outcome.ok || outcome.stopped === "cancelled")) return false;
    if (writes !== this.workspace.files.writes.count) return false;
    const touched = await this.workspace.touchedSince(startedMs);
    return touched.ok && touched.files.length + touched.folders.length === 0;
  }

  /** -1 for a command that is not a check. */
  #placeOf({ command, workdir }: CommandRequest): number {
    if (workdir && ![".", "./", this.workspace.files.root].includes(workdir)) return -1;
    const asked = [command]
      .flat()
      .join(" ")
      .trim()
      .replace(/ 2>&1$/, "");
    return this.plan.commands.findIndex((check) => titleOf({ command: check }) === asked);
  }
}
