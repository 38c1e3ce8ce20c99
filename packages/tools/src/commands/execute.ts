import { type AllowedCommand, filterOverrides } from "@understudy/policy";
import type { Site } from "../confinement/boundary/site.js";
import type { Command } from "../confinement/confinement.js";
import type { Outcome } from "../outcome.js";
import { confirmPaths } from "./admit.js";
import { explainFailure } from "./denials.js";
import { commandEnvironment } from "./environment.js";
import { collectOutput, FRAME_CHARS } from "./output.js";
import { resolveProgram } from "./program.js";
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
  const [name = "", ...args] = allowed.argv;
  const program = resolveProgram(name, cwd, { ...spec, top: site.top });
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
    if (allowed.filterProbe) {
      const filters: string[] = [];
      const argv = allowed.filterProbe.with(0, program.path);
      await confinement.run({ ...start, argv, onOutput: (text) => filters.push(text) }, boundary);
      Object.assign(start.env, filterOverrides(filters.join("")));
    }
    const collected = collectOutput(spec.maxOutputChars - FRAME_CHARS, redactor);
    const ended = await confinement.run({ ...start, argv: [program.path, ...args], onOutput: collected.add }, boundary);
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
