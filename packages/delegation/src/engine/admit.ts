import { failure, type Outcome } from "@understudy/base";
import { projectTopOf } from "@understudy/confinement";
import { checkScope, type PathPolicy } from "@understudy/policy";
import { judgeRequest } from "@understudy/tools";
import { pathPolicyFor } from "../job/path-policy.js";
import { type Contract, settleContract } from "../schema/contract.js";
import type { JobRequest } from "../schema/request.js";
import { selectWorkspace } from "./select-workspace.js";
import type { Services } from "./services.js";

const WRITING_TOOLS = ["Edit", "Write", "Delete", "Move"];

async function whyNoCommands({ options, confinement }: Services): Promise<string | undefined> {
  if (!options.tools.enabled.includes("Run")) return "Run is not in tools.enabled.";
  const selected = await confinement;
  return selected.ok ? undefined : selected.message;
}

/** Why the server lacks a mode, if it does. */
export async function whyNoMode(mode: Contract["mode"], services: Services): Promise<string | undefined> {
  if (mode === "verify") return whyNoCommands(services);
  const writes = services.options.tools.enabled.some((name) => WRITING_TOOLS.includes(name));
  return mode === "write" && !writes ? `tools.enabled has none of ${WRITING_TOOLS.join(", ")}.` : undefined;
}

function whyNoAttempts({ mode, attempts, escalate_to, review }: Contract): string | undefined {
  if (mode !== "write" && (attempts > 1 || review)) return `${review ? "review" : "attempts"} needs mode "write".`;
  if (escalate_to && attempts === 1) return "escalate_to is for the last of several tries. Set attempts, or use model.";
  return undefined;
}

/** Why the server cannot honour the contract, if it cannot. */
async function objection(contract: Contract, paths: PathPolicy, services: Services): Promise<string | undefined> {
  const { mode, model, escalate_to, scope, verification, workspace } = contract;
  const { allowedModels, options } = services;
  const refused = [model, escalate_to].find(
    (name) => name && allowedModels.length > 0 && !allowedModels.includes(name),
  );
  if (refused) return `The model ${refused} is not in allowed_models (${allowedModels.join(", ")}).`;
  const noAttempts = whyNoAttempts(contract);
  if (noAttempts) return noAttempts;
  const noMode = await whyNoMode(mode, services);
  if (noMode) return `This server has no ${mode} mode. ${noMode}`;
  if (mode === "write" && scope?.length === 0)
    return "An empty scope permits no write. Name paths, or leave scope out.";
  const scoped = checkScope(scope ?? [], workspace);
  if (!scoped.ok) return scoped.message;
  if (mode === "read_only" && verification.length > 0) {
    return 'Mode read_only runs no commands. Use mode "verify" or "write", or leave verification out.';
  }
  const noCommands = verification.length > 0 ? await whyNoCommands(services) : undefined;
  if (noCommands) return `This server cannot run verification commands. ${noCommands}`;
  const selected = verification.length > 0 ? await services.confinement : undefined;
  if (!selected?.ok) return undefined;
  const admission = {
    root: workspace,
    top: projectTopOf(workspace, services.env),
    paths,
    options: options.commands,
    env: services.env,
    confinement: selected.confinement,
  };
  for (const command of verification) {
    const judged = judgeRequest(admission, { command, isCheck: true });
    if (!judged.ok) return `The verification command ${JSON.stringify(command)} is not allowed. ${judged.message}`;
  }
  return undefined;
}

/** Turns a request into a contract within the server's rights of today, or says why it cannot be one. */
export async function admit(
  request: JobRequest,
  earlier: Contract | undefined,
  services: Services,
): Promise<Outcome<{ contract: Contract; base: string }>> {
  const place = await selectWorkspace(request.workspace || earlier?.workspace, services);
  if (!place.ok) return place;
  if (earlier && earlier.workspace !== place.workspace) {
    return failure("workspace_differs", `A follow-up stays in ${earlier.workspace}. Leave out workspace, or resume.`);
  }
  const { model, redactor } = services;
  // A password that the host spells out, as for a test, is meant for the worker.
  redactor.disclose([request.objective, request.constraints, request.acceptance_criteria].flat().join("\n"));
  const contract = settleContract(request, earlier, { workspace: place.workspace, model, mask: redactor.mask });
  const paths = pathPolicyFor(contract, place.base, services.options.tools);
  const reason = await objection(contract, paths, services);
  return reason ? failure("not_allowed", reason) : { ok: true, contract, base: place.base };
}
