import { failure, type Outcome, statOf } from "@understudy/base";
import type { Command, Site } from "@understudy/confinement";
import { commandEnvironment, explainFailure, resolveProgram } from "@understudy/confinement";
import { type AllowedCommand, filterOverrides } from "@understudy/policy";
import { confirmPaths } from "./admit.js";
import { collectOutput, FRAME_CHARS } from "./output.js";
import { prepareAudit } from "./quarantine.js";
import type { CommandRunnerSpec } from "./runner.js";
import type { CommandResult } from "./runner-types.js";

/** Runs a command that the policy allows: survey, confine, audit, explain. */
export async function execute(
  spec: CommandRunnerSpec,
  site: Site,
  allowed: AllowedCommand,
  limits: Pick<Command, "timeoutMs" | "signal">,
): Promise<Outcome<CommandResult>> {
  const { root, confinement, recorder, redactor, options, env } = spec;
  const confirmed = confirmPaths(spec, site.top, allowed);
  if (!confirmed.ok) return confirmed;
  const { cwd } = confirmed;
  if (!statOf(cwd)?.isDirectory()) {
    const workdir = JSON.stringify(allowed.workdir);
    return failure("not_a_folder", `The working directory ${workdir} is not a folder. Use Glob to find the right one.`);
  }
  const program = resolveProgram(allowed.argv[0] ?? "", cwd, { ...spec, top: site.top });
  if (!program.ok) return program;

  const refused = await recorder?.beforeCommand();
  if (refused) return refused;
  try {
    const findings = await site.survey();
    const boundary = site.boundary(findings);
    const audit = prepareAudit(root, findings, spec.quarantineFolder);
    const confinedSite = confinement.name === "none" ? undefined : site;
    const start = {
      ...limits,
      cwd,
      env: commandEnvironment({ env, options, site: confinedSite, virtualBin: program.virtualBin }),
    };
    const run = (argv: readonly string[], onOutput: Command["onOutput"]) =>
      confinement.run({ ...start, argv: argv.with(0, program.path), onOutput }, boundary);
    const ask = async (argv: readonly string[]) => {
      const parts: string[] = [];
      const answered = await run(argv, (text) => parts.push(text));
      return { text: parts.join(""), isWhole: answered.ok && answered.exitCode === 0 };
    };
    const { filterProbe, shortcut } = allowed;
    if (filterProbe) Object.assign(start.env, filterOverrides((await ask(filterProbe)).text));
    const listing = shortcut && (await ask(shortcut.probe));
    const collected = collectOutput(spec.maxOutputChars - FRAME_CHARS, redactor);
    const ended = await run(shortcut && listing?.isWhole ? shortcut.argv(listing.text) : allowed.argv, collected.add);
    const audited = audit(await site.survey(), ended.ok ? ended.sealed : []);
    if (!audited.ok) return audited;
    if (!ended.ok) return ended;

    const { exitCode, stopped } = ended;
    const output = collected.text();
    const hasFailed = exitCode !== 0 && stopped !== "cancelled";
    const denials = hasFailed
      ? explainFailure({ backEnd: confinement.name, boundary, cwd, output, seen: ended.denials })
      : [];
    return {
      ok: true,
      argv: allowed.asked.map((word) => redactor.mask(word)),
      isScript: allowed.isScript,
      workdir: allowed.workdir,
      exitCode,
      ...(stopped && { stopped }),
      output,
      denials: denials.map((denial) => ({
        ...denial,
        subject: redactor.mask(denial.subject).replace(/\p{Cc}/gu, "?"),
      })),
      quarantined: audited.quarantined,
    };
  } finally {
    await recorder?.afterCommand();
  }
}
