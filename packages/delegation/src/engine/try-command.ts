import { failure, type Outcome } from "@understudy/base";
import type { Denial } from "@understudy/confinement";
import { createPathPolicy } from "@understudy/policy";
import { openWorkspace } from "@understudy/tools";
import { layersFolder } from "../records/record.js";
import { selectWorkspace } from "./select-workspace.js";
import type { Services } from "./services.js";

export interface TryRequest {
  command: string | string[];
  workspace?: string;
  signal?: AbortSignal;
}

export interface TryReport {
  /** Null when it was stopped. */
  exit_code: number | null;
  stopped?: "timeout" | "cancelled";
  output: string;
  denials: Denial[];
  /** Source files that it changed on its layer. Your tree is as it was. */
  wrote: string[];
  /** Why the outcome may be that of your tree and not of the layer. */
  doubt?: string;
  confinement: string;
  layer?: string;
}

/** Runs one command as a check would, with no model. */
export async function tryCommand(
  { command, signal, ...request }: TryRequest,
  services: Services,
): Promise<Outcome<{ report: TryReport }>> {
  const { options, redactor, env, stateDir } = services;
  const [place, selected] = await Promise.all([selectWorkspace(request.workspace, services), services.confinement]);
  if (!place.ok) return place;
  if (!selected.ok) return selected;
  const { confinement } = selected;
  const opened = await openWorkspace({
    root: place.workspace,
    paths: createPathPolicy({ root: place.workspace, base: place.base, options: options.tools }),
    redactor,
    env,
    confinement,
    tools: options.tools,
    limits: options.budgets,
    commands: options.commands,
    stateFolder: layersFolder(stateDir),
  });
  if (!opened.ok) return opened;
  const { commands, layers, close } = opened.workspace;
  try {
    const run = await commands
      ?.openBaseline()
      .run({ command, timeoutSeconds: options.commands.max_timeout_seconds, signal });
    if (!run?.ok) return run ?? failure("no_confinement", "This workspace runs no commands.");
    const { exitCode, stopped, whole, denials, wrote, doubt } = run;
    const where = { confinement: confinement.name, layer: layers?.kind() };
    return { ok: true, report: { exit_code: exitCode, stopped, output: whole, denials, wrote, doubt, ...where } };
  } finally {
    await close();
  }
}
