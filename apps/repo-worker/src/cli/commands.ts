import type { ActionRequest, Delegator, JobRequest, JobResult, RunningJob, TryRequest } from "@understudy/delegation";
import type { EvalRequest } from "@understudy/delegation/eval";
import { createLogger } from "@understudy/mcp-kit/logger";
import { disabledResult, healthReport } from "../health.js";
import { describeProgress } from "../progress.js";
import { type Runtime, startRuntime } from "../runtime.js";
import { EXIT_CODES } from "./exit-codes.js";
import { renderAction, renderDiff, renderJob, renderJobs, renderTry } from "./render.js";
import { paint, printJson, printLines, printProblem, showStatus } from "./screen.js";

export interface Output {
  json?: boolean;
}

/** Every command gives its exit code. */
async function withRuntime(use: (runtime: Runtime) => Promise<number>): Promise<number> {
  const runtime = startRuntime(process.env, createLogger(), { quiet: true });
  return use(runtime).finally(runtime.close);
}

function fail({ code, message }: { code: string; message: string }, { json }: Output): number {
  if (json) printJson({ error: { code, message } });
  else printProblem(message);
  return EXIT_CODES.failed;
}

const withEngine = (output: Output, use: (delegator: Delegator) => Promise<number>) =>
  withRuntime(async ({ engine }) =>
    engine.ok ? use(engine.delegator) : fail({ code: "DISABLED", message: engine.message }, output),
  );

function print<Value extends object>(value: Value, render: (value: Value) => string[], { json }: Output): void {
  if (json) printJson(value);
  else printLines(render(value));
}

function printJob(job: JobResult | RunningJob, output: Output): number {
  print(job, renderJob, output);
  return EXIT_CODES[job.status];
}

/** Only the first signal is caught, so a second one ends a process that is stuck. */
function interruption(): AbortSignal {
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => interrupt.abort());
  return interrupt.signal;
}

export const tryCommand = (request: TryRequest, output: Output) =>
  withEngine(output, async (delegator) => {
    const tried = await delegator.try({ ...request, signal: interruption() });
    if (!tried.ok) return fail(tried, output);
    const { report } = tried;
    print(report, renderTry, output);
    return report.exit_code ?? (report.stopped === "cancelled" ? EXIT_CODES.cancelled : EXIT_CODES.failed);
  });

export const check = (live: boolean) =>
  withRuntime(async (runtime) => {
    const report = await healthReport(runtime, { live });
    printJson(report);
    return report.status === "ok" ? 0 : EXIT_CODES.failed;
  });

export const run = (request: JobRequest, output: Output) =>
  withRuntime(async (runtime) => {
    const { engine, config } = runtime;
    if (!engine.ok || runtime.problem) return printJob(disabledResult(runtime), output);
    for (const warning of config.ok ? config.warnings : []) printProblem(`warning: ${warning}`);
    const job = await engine.delegator.delegate(request, {
      signal: interruption(),
      onProgress: (progress) => showStatus(describeProgress(progress)),
    });
    showStatus("");
    return printJob(job, output);
  });

export const evaluate = (request: EvalRequest, output: Output) =>
  withRuntime(async (runtime) => {
    const { engine, config } = runtime;
    if (!engine.ok || runtime.problem) {
      fail({ code: "DISABLED", message: runtime.problem ?? "" }, output);
      return EXIT_CODES.disabled;
    }
    for (const warning of config.ok ? config.warnings : []) printProblem(`warning: ${warning}`);
    const { runEval, renderEval, exitCodeOf } = await import("./eval.js");
    const evaluated = await runEval(engine, request, interruption());
    if (!evaluated.ok) return fail(evaluated, output);
    print(evaluated.report, renderEval, output);
    return exitCodeOf(evaluated.report);
  });

export const jobs = (output: Output) =>
  withEngine(output, async (delegator) => {
    print({ jobs: await delegator.list() }, (value) => renderJobs(value.jobs), output);
    return 0;
  });

export const show = (id: string, output: Output) =>
  withEngine(output, async (delegator) => {
    const waited = await delegator.wait(id, { seconds: 0 });
    return waited.ok ? printJob(waited.job, output) : fail(waited, output);
  });

export const showText = (id: string, view: "diff" | "log", path: string | undefined, output: Output) =>
  withEngine(output, async (delegator) => {
    const read = await delegator.text(id, { view, path });
    if (!read.ok) return fail(read, output);
    const { text } = read;
    if (output.json) printJson({ job_id: id, [view]: text });
    // A piped patch keeps its carriage returns, or it would not apply. Nothing else that controls a terminal passes.
    else if (!process.stdout.isTTY)
      process.stdout.write(text.replace(/[^\r\n]+|\r(?!\n)/g, (part) => paint(undefined, part)));
    else printLines(view === "diff" ? renderDiff(text) : [paint(undefined, text.trimEnd())]);
    return 0;
  });

export const act = (request: ActionRequest, output: Output) =>
  withEngine(output, async (delegator) => {
    const acted = await delegator.act(request);
    if (!acted.ok) return fail(acted, output);
    if ("job" in acted) return printJob(acted.job, output) === EXIT_CODES.running ? EXIT_CODES.running : 0;
    print(acted.report, renderAction, output);
    return acted.report.conflicts?.length || acted.report.not_undoable?.length ? EXIT_CODES.partial : 0;
  });
