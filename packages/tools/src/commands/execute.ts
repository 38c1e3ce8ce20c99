import { failure, type Outcome, statOf } from "@understudy/base";
import type { Layer, LayerCommand, LayerRun } from "@understudy/confinement";
import type { CommandOptions } from "@understudy/confinement/options";
import { filterOverrides, type Redactor } from "@understudy/policy";
import { type Admission, confirmPaths, judge } from "./admit.js";
import { collectOutput, FRAME_CHARS, type Output } from "./output.js";
import type { Drafted } from "./patch.js";
import type { CommandRequest, Execution } from "./runner-types.js";

export interface ExecutionSpec extends Admission {
  top: string;
  redactor: Redactor;
  options: CommandOptions;
  /** For the whole of a Run result. At least 1,000. */
  maxOutputChars: number;
}

export interface Executed {
  execution: Omit<Execution, "output">;
  output: Output;
  run: LayerRun;
}

/** Judges a command and runs it on a layer. */
export async function execute(
  spec: ExecutionSpec,
  layer: Layer,
  drafted: Drafted,
  request: CommandRequest,
): Promise<Outcome<Executed>> {
  const { redactor, options } = spec;
  const scratch = layer.scratch();
  if (!scratch.ok) return scratch;
  const allowed = judge({ ...spec, scratch: scratch.shownAt }, request);
  if (!allowed.ok) return allowed;
  const confirmed = confirmPaths(spec, spec.top, allowed);
  if (!confirmed.ok) return confirmed;

  const seconds = Math.min(request.timeoutSeconds ?? options.default_timeout_seconds, options.max_timeout_seconds);
  const start = {
    cwd: confirmed.cwd,
    env: {},
    ...drafted,
    timeoutMs: seconds * 1000,
    signal: request.signal,
    isCheck: request.isCheck,
  };
  const launch = (argv: readonly string[], onOutput: LayerCommand["onOutput"]) =>
    layer.run({ ...start, argv, onOutput });
  const ask = async (argv: readonly string[]) => {
    const parts: string[] = [];
    const answered = await launch(argv, (text) => parts.push(text));
    return { text: parts.join(""), isWhole: answered.ok && answered.exitCode === 0 };
  };
  const { filterProbe, shortcut } = allowed;
  if (filterProbe) Object.assign(start.env, filterOverrides((await ask(filterProbe)).text));
  const listing = shortcut && (await ask(shortcut.probe));
  const output = collectOutput(spec.maxOutputChars - FRAME_CHARS, redactor);
  const run = await launch(shortcut && listing?.isWhole ? shortcut.argv(listing.text) : allowed.argv, output.add);
  if (!run.ok) {
    const isFolderMissing = run.code === "launch_failed" && !statOf(start.cwd)?.isDirectory();
    return isFolderMissing ? failure("not_a_folder", `There is no folder ${JSON.stringify(allowed.workdir)}.`) : run;
  }

  const { exitCode, stopped, doubt } = run;
  const execution = {
    argv: allowed.asked.map((word) => redactor.mask(word)),
    workdir: allowed.workdir,
    exitCode,
    isQuery: filterProbe !== undefined,
    ...(stopped && { stopped }),
    ...(doubt && { doubt }),
    denials: run.denials.map((denial) => ({
      ...denial,
      subject: redactor.mask(denial.subject).replace(/\p{Cc}/gu, "?"),
    })),
  };
  return { ok: true, execution, output, run };
}
