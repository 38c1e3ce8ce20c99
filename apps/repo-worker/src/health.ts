import type { Outcome } from "@understudy/base";
import { emptyResult, type JobResult } from "@understudy/delegation";
import { getBalance, listModels } from "@understudy/provider-deepseek";
import manifest from "../package.json" with { type: "json" };
import type { Engine, Runtime } from "./runtime.js";

interface Diagnosis {
  ok: boolean;
  /** What was found or, for a fault, its cause and its fix. */
  detail: string;
}

const diagnose = <Value>(step: Outcome<Value>, describe: (found: Value) => string): Diagnosis =>
  step.ok ? { ok: true, detail: describe(step) } : { ok: false, detail: step.message };

async function askApi({ client, settings }: Engine): Promise<Diagnosis> {
  const [listed, balance] = await Promise.all([listModels(client), getBalance(client)]);
  if (!listed.ok) return { ok: false, detail: listed.message };
  const models = `Models: ${listed.models.join(", ")}.`;
  const unlisted = listed.models.includes(settings.model) ? "" : ` ${settings.model} is not among them; check model.`;
  if (!balance.ok) return { ok: true, detail: `${models}${unlisted} This endpoint gave no balance.` };
  const amounts = balance.balances.map(({ total, currency }) => `${total} ${currency}`).join(", ");
  const topUp = balance.available ? "" : " That is too little: top up the account.";
  return { ok: balance.available, detail: `${models}${unlisted} Balance: ${amounts}.${topUp}` };
}

/** The answer of `deepseek_health` and of `--check`. Only `live` contacts the API. */
export async function healthReport({ config, key, workspace, engine, problem }: Runtime, { live = false } = {}) {
  const settings = config.ok ? config.settings : undefined;
  const inspection = engine.ok ? await engine.delegator.inspect() : undefined;
  const api = live && engine.ok && key.ok ? await askApi(engine) : undefined;
  const workspaceFault =
    inspection && !inspection.workspace.ok ? { ok: false, detail: inspection.workspace.message } : undefined;
  const error = problem ?? [workspaceFault, inspection?.records, api].find((check) => check && !check.ok)?.detail;
  return {
    status: error ? "error" : "ok",
    mode: error ? "disabled" : "enabled",
    error,
    version: manifest.version,
    model: settings?.model,
    allowed_models: settings?.allowed_models,
    workspace: workspace.ok ? workspace.root : undefined,
    workspace_source: workspace.ok ? workspace.source : undefined,
    confinement: inspection?.confinement,
    capabilities: error ? { modes: [], tools: [] } : inspection?.capabilities,
    budgets: settings?.budgets,
    usage: inspection?.usage ?? disabledResult({ config, workspace }).session_usage,
    warnings: [
      ...(config.ok ? config.warnings : []),
      ...(workspace.ok && workspace.warning ? [workspace.warning] : []),
      ...(inspection?.warnings ?? []),
    ],
    checks: {
      config: diagnose(config, ({ file }) => file ?? "No config file; using variables and defaults."),
      key: diagnose(key, ({ source }) => `From ${source}.`),
      workspace: workspaceFault ?? diagnose(workspace, ({ source }) => `From ${source}.`),
      confinement: inspection?.commands,
      records: inspection?.records,
      api,
    },
  };
}

export function disabledResult({
  config,
  workspace,
  problem,
}: Pick<Runtime, "config" | "workspace" | "problem">): JobResult {
  return emptyResult({
    status: "disabled",
    reason: problem,
    workspace: workspace.ok ? workspace.root : "",
    model: config.ok ? config.settings.model : "",
    confinement: "unavailable",
  });
}
