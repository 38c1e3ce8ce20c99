import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { delegateSchema } from "../server/request.js";
import type { Output } from "./commands.js";
import { EXIT_CODES } from "./exit-codes.js";
import { printProblem } from "./screen.js";

type Commands = typeof import("./commands.js");

/** The engine loads only once the arguments are known to be good, so `--help` is instant. */
async function perform(command: (commands: Commands) => Promise<number>): Promise<void> {
  process.exitCode = await command(await import("./commands.js"));
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

const choice = (flags: string, help: string, field: { unwrap(): { options: string[] } }) =>
  new Option(flags, help).choices(field.unwrap().options);

function positive(text: string): number {
  const value = Number(text);
  if (!(Number.isFinite(value) && value > 0)) throw new InvalidArgumentError("Give a number above 0.");
  return value;
}

function wholeAndPositive(text: string): number {
  if (!Number.isInteger(Number(text))) throw new InvalidArgumentError("Give a whole number.");
  return positive(text);
}

/** The flags that say how a worker works, whatever its objective. */
const withWorkerFlags = (command: Command) =>
  command
    .option("--model <name>", "overrides the configured model")
    .addOption(choice("--effort <level>", "how much the model thinks", delegateSchema.shape.effort))
    .option("--attempts <count>", "up to 5 fresh tries, of which one lands", Number)
    .option("--escalate-to <model>", "a stronger model for the last try")
    .option("--review", "a second worker checks the diff against the contract")
    .option("--max-turns <count>", "lowers a job's turn limit", Number)
    .option("--max-wall-seconds <seconds>", "lowers a job's time limit", Number);

/** A request's fields from flags of the same names, or a usage error. */
function requestFrom(flags: object, command: Command) {
  const fields = Object.entries(flags).map(([flag, value]) => [flag.replace(/[A-Z]/g, "_$&").toLowerCase(), value]);
  const parsed = delegateSchema.safeParse(Object.fromEntries(fields));
  if (parsed.success) return parsed.data;
  return command.error(
    parsed.error.issues.map(({ path, message }) => `error: ${path[0]?.toString()}: ${message}`).join("\n"),
  );
}

interface RunFlags extends Output {
  verify?: string[];
  constraint?: string[];
  accept?: string[];
  workspace?: string;
}

function addRun(program: Command): void {
  const { mode, isolation } = delegateSchema.shape;
  const run = program
    .command("run")
    .description("delegate one job and wait for it; Ctrl-C cancels")
    .argument("<objective>", "what to do")
    .addOption(choice("--mode <mode>", "what the worker may do (default: read_only)", mode))
    .option("--scope <glob...>", "where it may write, relative to the workspace (default: anywhere in it)")
    .option("--verify <command>", 'a check such as "npm test"; may be repeated', repeated)
    .option("--constraint <text>", "a rule to keep; may be repeated", repeated)
    .option("--accept <text>", "an acceptance criterion; may be repeated", repeated)
    .option("--may-change-tests", "changing existing tests is part of the job")
    .option("--allow-old-failures", "tests that failed before the job may still fail")
    .option("--analysis", "also return a map of the code")
    .option("--resume <job_id>", "follow up an earlier job")
    .addOption(choice("--isolation <kind>", "copy works in a private copy, to apply later", isolation))
    .option("--workspace <folder>", "a sub-folder or linked worktree to work in")
    .option("--max-cost-usd <dollars>", "lowers the cost limit", Number);
  withWorkerFlags(run).action((objective: string, flags: RunFlags, command: Command) => {
    const { json, verify, constraint, accept, workspace, ...sameNames } = flags;
    const renamed = { constraints: constraint, acceptance_criteria: accept };
    const request = requestFrom(
      { ...sameNames, ...renamed, objective, workspace: workspace && resolve(workspace) },
      command,
    );
    return perform(({ run }) => run({ ...request, verification: verify }, { json }));
  });
}

interface EvalFlags extends Output {
  verify: string[];
  commits: number;
  maxCostUsd: number;
  keep?: string[];
  restart?: boolean;
}

function addEval(program: Command): void {
  const evaluation = program
    .command("eval")
    .description("measure the solve rate on this repository's recent commits; Ctrl-C pauses")
    .requiredOption("--verify <command>", 'the tests, such as "npm test"; may be repeated', repeated)
    .option("--commits <count>", "how many commits to use as tasks", wholeAndPositive, 10)
    .option("--max-cost-usd <dollars>", "the cost limit for all jobs together", positive, 5)
    .option("--keep <path>", "an untracked file or folder that the tests need; may be repeated", repeated)
    .option("--restart", "do not continue an unfinished eval");
  withWorkerFlags(evaluation).action((flags: EvalFlags, command: Command) => {
    const { json, verify, commits, maxCostUsd, keep = [], restart = false, ...sameNames } = flags;
    // Each job's objective will be its commit's message.
    const { objective: _, ...job } = requestFrom({ ...sameNames, objective: "eval" }, command);
    const request = { verification: verify, job, commits, max_cost_usd: maxCostUsd, restart };
    return perform(({ evaluate }) => evaluate({ ...request, keep: keep.map((path) => resolve(path)) }, { json }));
  });
}

function addTry(program: Command): void {
  program
    .command("try")
    .description("run one command as a check would, with no model, and explain what was denied")
    .argument("<command>", 'such as "npm test"')
    .option("--workspace <folder>", "a sub-folder or linked worktree to run in")
    .action((command: string, { workspace, json }: Output & { workspace?: string }) =>
      perform(({ tryCommand }) => tryCommand({ command, workspace: workspace && resolve(workspace) }, { json })),
    );
}

function addJobCommands(program: Command): void {
  const onJob = (name: string, help: string) =>
    program.command(name).description(help).argument("<job_id>", "an id, the start of one, or last");
  program
    .command("jobs")
    .description("list this workspace's recent jobs")
    .action((output: Output) => perform(({ jobs }) => jobs(output)));
  onJob("show", "print a job's result").action((id: string, output: Output) => perform(({ show }) => show(id, output)));
  onJob("log", "print a job's tool calls and the output of its checks").action((id: string, output: Output) =>
    perform(({ showText }) => showText(id, "log", undefined, output)),
  );
  onJob("diff", "print a job's changes")
    .argument("[path]", "only this file or folder")
    .action((id: string, path: string | undefined, output: Output) =>
      perform(({ showText }) => showText(id, "diff", path, output)),
    );
  onJob("undo", "restore what a job changed, except files edited since")
    .argument("[paths...]", "only these files or folders")
    .action((job_id: string, paths: string[], output: Output) =>
      perform(({ act }) => act({ job_id, action: "undo", paths }, output)),
    );
  for (const [action, help] of [
    ["redo", "put back what undo took away"],
    ["apply", "bring an isolated job's changes into the tree, all or nothing"],
    ["discard", "drop an isolated job's changes"],
    ["cancel", "stop a running job"],
  ] as const) {
    onJob(action, help).action((job_id: string, output: Output) =>
      perform(({ act }) => act({ job_id, action }, output)),
    );
  }
}

export async function runProgram(argv: string[]): Promise<void> {
  // A reader such as `head` may stop early; that is its right.
  process.stdout.on("error", () => {});
  const codes = Object.entries(EXIT_CODES).map(([status, code]) => `${code} ${status}`);
  const program = new Command("deepseek-repo-mcp")
    .description("Delegates repository jobs to DeepSeek. With no arguments, serves MCP over stdio.")
    .version(`deepseek-repo-mcp ${manifest.version}`)
    .option("--check", "print the health report as JSON; exit 1 if unusable")
    .option("--live", "with --check, also ask the API for its models and balance")
    .enablePositionalOptions()
    .addHelpText("after", `\nExit codes: ${codes.join(", ")}.`)
    .configureOutput({ outputError: (text) => printProblem(text.trimEnd()) })
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT_CODES.usage))
    .allowExcessArguments()
    .action((flags: { check?: boolean; live?: boolean }, command: Command) => {
      if (command.args[0]) command.error(`error: unknown command '${command.args[0]}'; see --help`);
      if (!flags.check) command.error("error: --live goes with --check");
      return perform(({ check }) => check(flags.live === true));
    });
  addRun(program);
  addTry(program);
  addEval(program);
  addJobCommands(program);
  for (const command of program.commands) command.allowExcessArguments(false).option("--json", "print JSON");
  await program.parseAsync(argv);
}
