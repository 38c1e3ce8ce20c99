import type { Environment } from "@understudy/base";
import {
  catchDiskErrors,
  createCallOrder,
  failure,
  keepHead,
  type Outcome,
  realPathOf,
  removeTree,
} from "@understudy/base";
import type { ChangeRecorder } from "@understudy/changes";
import type { Confinement, Origin } from "@understudy/confinement";
import { openSite, type Site } from "@understudy/confinement";
import type { CommandOptions } from "@understudy/confinement/options";
import type { PathPolicy, Redactor } from "@understudy/policy";
import { judge, shellOf } from "./admit.js";
import { execute } from "./execute.js";
import type { CommandRequest, CommandResult, CommandRunner } from "./runner-types.js";

export interface CommandRunnerSpec {
  root: string;
  paths: PathPolicy;
  redactor: Redactor;
  options: CommandOptions;
  env: Environment;
  confinement: Confinement;
  /** For the whole of a Run result. At least 1,000. */
  maxOutputChars: number;
  recorder?: ChangeRecorder;
  /** Where protected files that a command created are kept. By default, the system's temporary folder. */
  quarantineFolder?: string;
  /** Says that `root` is a private copy of `origin.root`. */
  origin?: Origin;
}

/** Runs one command at a time. Nothing is set up until the first. */
export function createCommandRunner(given: CommandRunnerSpec): CommandRunner {
  const { origin, confinement, redactor } = given;
  const spec: CommandRunnerSpec = {
    ...given,
    root: realPathOf(given.root) ?? given.root,
    origin:
      origin && confinement.mountsAtOrigin ? { ...origin, root: realPathOf(origin.root) ?? origin.root } : undefined,
  };
  const order = createCallOrder();
  const closing = new AbortController();
  let site: Site | undefined;

  async function run(request: CommandRequest, signal: AbortSignal): Promise<Outcome<CommandResult>> {
    if (closing.signal.aborted) return failure("closed", "The workspace is closed, so it runs no more commands.");
    // Commands in a copy print its original's path, and the model may use it.
    const namesOrigin = spec.origin && JSON.stringify([request.command, request.workdir]).includes(spec.origin.root);
    const allowed = judge(namesOrigin ? { ...spec, ...spec.origin } : spec, request);
    if (!allowed.ok) return allowed;
    site ??= openSite({ ...spec, isCopy: origin !== undefined });
    const { default_timeout_seconds, max_timeout_seconds } = spec.options;
    const seconds = Math.min(request.timeoutSeconds ?? default_timeout_seconds, max_timeout_seconds);
    return execute(spec, site, allowed, { timeoutMs: seconds * 1000, signal });
  }

  return {
    run: (request) =>
      order.alone(async () => {
        // `AbortSignal.any` would keep every joined signal alive for as long as the runner lives.
        const either = new AbortController();
        const sources = [closing.signal, request.signal];
        const abort = () => either.abort();
        for (const source of sources) source?.addEventListener("abort", abort);
        if (request.signal?.aborted) abort();
        try {
          const outcome = await catchDiskErrors("Running the command", () => run(request, either.signal));
          return outcome.ok ? outcome : failure(outcome.code, redactor.mask(outcome.message));
        } finally {
          for (const source of sources) source?.removeEventListener("abort", abort);
        }
      }),
    hasShell: shellOf(spec) !== undefined,
    label: (text, maxChars) => keepHead(redactor.mask(text).replace(/\p{Cc}+/gu, " "), maxChars),
    close() {
      closing.abort();
      return order.alone(() => site && removeTree(site.scratch.folder));
    },
  };
}
