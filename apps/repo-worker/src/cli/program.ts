import { resolve } from "node:path";
import { Command, Option } from "commander";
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

interface RunFlags extends Output {
  verify?: string[];
  constraint?: string[];
  accept?: string[];
  mayChangeTests?: boolean;
  allowOldFailures?: boolean;
  escalateTo?: string;
  maxCostUsd?: number;
  maxTurns?: number;
  maxWallSeconds?: number;
  workspace?: string;
}

function addRun(program: Command): void {
  const { mode, isolation, effort } = delegateSchema.shape;
  const choice = (flags: string, help: string, field: { unwrap(): { options: string[] } }) =>
    new Option(flags, help).choices(field.unwrap().options);
  program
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
    .option("--model <name>", "overrides the configured model")
    .addOption(choice("--effort <level>", "how much the model thinks", effort))
    .option("--attempts <count>", "up to 5 fresh tries, of which one lands", Number)
    .option("--escalate-to <model>", "a stronger model for the last try")
    .option("--review", "a second worker checks the diff against the contract")
    .option("--max-cost-usd <dollars>", "lowers the cost limit", Number)
    .option("--max-turns <count>", "lowers the turn limit", Number)
    .option("--max-wall-seconds <seconds>", "lowers the time limit", Number)
    .action((objective: string, flags: RunFlags, command: Command) => {
      const {
        json,
        verify,
        constraint,
        accept,
        mayChangeTests,
        allowOldFailures,
        escalateTo,
        maxCostUsd,
        maxTurns,
        maxWallSeconds,
        workspace,
        ...sameNames
      } = flags;
      const parsed = delegateSchema.safeParse({
        ...sameNames,
        objective,
        constraints: constraint,
        acceptance_criteria: accept,
        may_change_tests: mayChangeTests,
        allow_old_failures: allowOldFailures,
        escalate_to: escalateTo,
        max_cost_usd: maxCostUsd,
        max_turns: maxTurns,
        max_wall_seconds: maxWallSeconds,
        workspace: workspace && resolve(workspace),
      });
      if (parsed.success) return perform(({ run }) => run({ ...parsed.data, verification: verify }, { json }));
      command.error(
        parsed.error.issues.map(({ path, message }) => `error: ${path[0]?.toString()}: ${message}`).join("\n"),
      );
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
  addJobCommands(program);
  for (const command of program.commands) command.allowExcessArguments(false).option("--json", "print JSON");
  await program.parseAsync(argv);
}
