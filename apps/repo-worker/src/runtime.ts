import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { type Environment, failure, type Outcome } from "@understudy/base";
import {
  type Contract,
  createDelegator,
  type Delegator,
  type DelegatorSpec,
  type JobResult,
  pathWithin,
} from "@understudy/delegation";
import type { Logger } from "@understudy/mcp-kit/logger";
import { type Client, createChatModel, createClient } from "@understudy/provider-deepseek";
import { effortSchema } from "@understudy/provider-deepseek/options";
import { platformFolders } from "./settings/folders.js";
import { checkGitVersion } from "./settings/git-version.js";
import { findKey, keysOnOffer } from "./settings/key.js";
import { type Config, loadConfig } from "./settings/load.js";
import type { Settings } from "./settings/schema.js";
import { findRoot, type Root } from "./settings/workspace.js";

export interface Engine {
  settings: Settings;
  client: Client;
  spec: DelegatorSpec;
  delegator: Delegator;
}

/** What start-up found. Without a key there is still an engine, so that old jobs can be read and undone. */
export interface Runtime {
  config: Outcome<Config>;
  key: ReturnType<typeof findKey>;
  workspace: Outcome<Root>;
  engine: Outcome<Engine>;
  /** Why no job can start, if that is so. */
  problem?: string;
  close(): Promise<void>;
}

function logJob(logger: Logger, settings: Settings, result: JobResult, contract: Contract): void {
  const { job_id, status, model, metrics } = result;
  const objective = settings.logging.log_task_text ? contract.objective : undefined;
  logger.log("INFO", "delegation_finished", { job_id, status, mode: contract.mode, model, ...metrics, objective });
}

/** The worker must be able neither to read nor to rewrite the server's own config. */
function hidingConfig({ settings, file }: Config, root: string): Settings {
  const inside = file && pathWithin(root, realpathSync.native(file));
  const extra_secret_paths = [...settings.tools.extra_secret_paths, ...(inside ? [`./${inside}`] : [])];
  return { ...settings, tools: { ...settings.tools, extra_secret_paths } };
}

/** Where a folder that may not exist yet would be made, once links are followed. */
function nearestRealFolder(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : nearestRealFolder(dirname(path));
}

function startEngine(config: Config, { root, pinned }: Root, env: Environment, logger: Logger): Outcome<Engine> {
  const settings = hidingConfig(config, root);
  const stateDir = settings.state_dir ?? platformFolders().stateDir;
  if (!isAbsolute(stateDir) || pathWithin(root, nearestRealFolder(stateDir)) !== undefined) {
    const problem = `The state folder ${stateDir} is inside the workspace. Set DEEPSEEK_MCP_STATE_DIR outside it.`;
    return failure("bad_state_folder", problem);
  }
  const secrets = keysOnOffer(env, settings).map(({ value }) => value);
  // A write past the file size limit should just fail, but execa's exit hook would end the process.
  process.on("SIGXFSZ", () => {});
  const client = createClient({ baseUrl: settings.base_url, apiKey: secrets[0] ?? "", env });
  const { provider, prices } = settings;
  const spec: DelegatorSpec = {
    root,
    rootPinned: pinned,
    stateDir,
    env,
    secrets,
    options: settings,
    model: settings.model,
    allowedModels: settings.allowed_models,
    createModel: ({ model, effort }) =>
      createChatModel(client, {
        model,
        provider,
        prices,
        effort: effortSchema.safeParse(effort).data ?? settings.effort,
      }),
    onJobEnd: (result, contract) => logJob(logger, settings, result, contract),
  };
  return { ok: true, settings, client, spec, delegator: createDelegator(spec) };
}

/** Never throws for bad settings: the server still starts, and says what is wrong. */
export function startRuntime(env: Environment, logger: Logger, { quiet = false } = {}): Runtime {
  const config = loadConfig(env, platformFolders().configFile);
  const settings = config.ok ? config.settings : undefined;
  const level = quiet && !settings?.logging.file ? "CRITICAL" : settings?.logging.level;
  const secrets = keysOnOffer(env, settings ?? {}).map(({ value }) => value);
  logger.configure({ level, file: settings?.logging.file, secrets });

  const key = findKey(env, settings ?? {});
  const workspace = findRoot(settings?.workspace ?? (env.DEEPSEEK_MCP_WORKSPACE?.trim() || undefined), env);
  const engine = !config.ok ? config : !workspace.ok ? workspace : startEngine(config, workspace, env, logger);
  const problems = [engine, key, ...(workspace.ok ? [checkGitVersion(workspace.root, env)] : [])].flatMap((step) =>
    step.ok ? [] : step.message,
  );
  const problem = problems.length > 0 ? logger.mask(problems.join(" ")) : undefined;

  const warnings = [...(config.ok ? config.warnings : []), (workspace.ok && workspace.warning) || ""].filter(Boolean);
  for (const warning of warnings) logger.log("WARNING", "settings_warning", { warning });
  if (problem) logger.log("ERROR", "server_disabled", { problem });
  else logger.log("DEBUG", "server_ready", { workspace: workspace.ok && workspace.root, model: settings?.model });

  async function close() {
    if (!engine.ok) return;
    await engine.delegator.close();
    await engine.client.close();
  }
  return { config, key, workspace, engine, problem, close };
}
