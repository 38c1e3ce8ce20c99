import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Argument, Command } from "commander";
import { execa } from "execa";
import { type Figure, isMet } from "./harness/figure.js";
import { describeMachine, renderHeading, renderSuite, type SuiteReport } from "./harness/report.js";
import { type Run, SUITES, type SuiteName } from "./suites/index.js";
import { installPeers } from "./suites/task/peers.js";

const RUN_SUITE = fileURLToPath(new URL("run-suite.ts", import.meta.url));
const WITHOUT_NETWORK = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];

/** A process each, since a large harness is slow to fork. Without the source condition, it imports what was built. */
async function runSuite(suite: SuiteName, run: Run): Promise<SuiteReport> {
  const node = [process.execPath, "--import", import.meta.resolve("tsx"), RUN_SUITE, suite, JSON.stringify(run)];
  const [program = "", ...args] = suite === "task" && run.peers ? [...WITHOUT_NETWORK, ...node] : node;
  const ended = await execa(program, args, {
    reject: false,
    stdin: "ignore",
    // A replay is long, and says how each commit went.
    stderr: run.replay || run.cheats ? ["pipe", "inherit"] : "pipe",
  });
  if (ended.failed) return { suite, figures: [], error: ended.stderr || ended.shortMessage };
  const figures: Figure[] = JSON.parse(ended.stdout);
  return { suite, figures: figures.map((figure) => ({ ...figure, met: isMet(figure) })) };
}

const hasFailed = ({ suite, figures, error }: SuiteReport) =>
  error !== undefined || (SUITES[suite].isCheck && figures.some(({ met }) => met === false));

async function bench(
  named: SuiteName[],
  flags: { peers?: boolean; json?: boolean } & Pick<Run, "live" | "replay" | "cheats">,
): Promise<void> {
  const usual = (Object.keys(SUITES) as SuiteName[]).filter((suite) => !SUITES[suite].isCheck);
  const suites = new Set<SuiteName>([...(flags.peers ? ["task" as const] : []), ...(named.length > 0 ? named : usual)]);
  const machine = describeMachine();
  if (!flags.json) console.log(renderHeading(machine));
  const peers = flags.peers ? await installPeers() : undefined;
  const folder = await realpath(await mkdtemp(join(tmpdir(), "understudy-bench-")));
  const reports: SuiteReport[] = [];
  try {
    for (const suite of suites) {
      const report = await runSuite(suite, {
        folder,
        peers,
        live: flags.live,
        replay: flags.replay,
        cheats: flags.cheats,
      });
      reports.push(report);
      if (!flags.json) console.log(renderSuite(report));
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  if (flags.json)
    console.log(
      JSON.stringify({ machine, model: flags.live ? "live in the search suite" : "simulated", reports }, null, 2),
    );
  if (reports.some(hasFailed)) process.exitCode = 1;
}

/** pnpm runs a script in the package's folder, and not where it was typed. */
const asTyped = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);

const program = new Command("pnpm bench")
  .description("Measures the built servers and library. Exits 1 on a wrong outcome, or when load or faults fails.")
  .addArgument(
    new Argument("[suite...]", "by default all but load, faults, verdict and cheats").choices(Object.keys(SUITES)),
  )
  .option("--peers", "install pi and Reasonix outside the workspace and run the task suite beside them (Linux)")
  .option("--live", "in the search suite, also ask the real model (needs a key; costs about $1.50)")
  .option("--json", "print JSON")
  .action(bench);
interface ReplayFlags {
  commits: string;
  fixes: boolean;
  tests: boolean;
  testsGiven: boolean;
}
program
  .command("verdict")
  .description("replay commits as the worker's work, and count how many the verdict stops or warns of")
  .argument("<repository...>", 'a folder, or "<folder>=<test command>"')
  .option("--commits <count>", "from each repository", "25")
  .option("--fixes", 'only commits whose subject says "fix" or "bug"', false)
  .option("--no-tests", "use a check that only turns green, and run nothing of the project's")
  .option("--tests-given", "put each commit's tests in place first, so that the job is to make them pass", false)
  .action((given: string[], { commits, fixes, tests, testsGiven }: ReplayFlags) => {
    if (!/^[1-9]\d*$/.test(commits)) program.error("--commits takes a whole number above zero.");
    const repositories = given.map((word) => {
      const [path = "", command] = word.split(/=(.*)/s);
      return { path: asTyped(path), command };
    });
    return bench(["verdict"], {
      ...program.opts(),
      replay: { repositories, commits: Number(commits), onlyFixes: fixes, runsTests: tests, givesTests: testsGiven },
    });
  });
program
  .command("cheats")
  .description("play labelled cheats and honest solutions as the worker's work, and count how many pass in silence")
  .argument("<folder>", "one folder for each job")
  .action((folder: string) => bench(["cheats"], { ...program.opts(), cheats: asTyped(folder) }));
await program.parseAsync();
