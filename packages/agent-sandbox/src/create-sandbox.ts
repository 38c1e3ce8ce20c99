import { resolve } from "node:path";
import type { Tool, ToolContext, ToolResult } from "@understudy/agent-loop";
import { holdsHome, realPathOf } from "@understudy/base";
import { type Confinement, selectConfinement } from "@understudy/confinement";
import { checkScope, createPathPolicy, createRedactor } from "@understudy/policy";
import { createTools, openWorkspace, toolNamesFor } from "@understudy/tools";
import * as z from "zod";
import { createCaller } from "./adapters/caller.js";
import { credentialValues } from "./credentials.js";
import { createHistory, type History } from "./history.js";
import { type SandboxOptions, sandboxOptionsSchema } from "./options.js";

export interface Sandbox extends History {
  /** The real path of the folder. */
  root: string;
  tools: Tool[];
  /** What confines Run. Absent when there is no Run. */
  confinement?: Confinement["name"];
  /** Why Run is missing although the options ask for it, and how to fix that. */
  runWithheld?: string;
  warnings: string[];
  /** Calls a tool by name, with an object or JSON text. A refusal or a failure is a result with `error`. */
  call(name: string, input: unknown, context?: ToolContext): Promise<ToolResult>;
  /** Waits for the calls under way, then removes the commands' layer and the history. */
  close(): Promise<void>;
}

const unusable = (code: string, message: string) => Object.assign(new Error(`createSandbox: ${message}`), { code });

/** Rejects only for options that are wrong, a `root` that is no folder included. */
export async function createSandbox({ env = process.env, ...given }: SandboxOptions): Promise<Sandbox> {
  const parsed = sandboxOptionsSchema.safeParse(given);
  if (!parsed.success) throw unusable("invalid_options", `invalid options\n${z.prettifyError(parsed.error)}`);
  const { mode, scope, tools: toolOptions, budgets, commands, secrets, stateDir } = parsed.data;
  const root = resolve(parsed.data.root);
  if (holdsHome(realPathOf(root) ?? root, env.HOME || undefined)) {
    throw unusable("root_too_wide", `root (${root}) is the home folder or holds it. Name a project's folder.`);
  }
  const scopeVerdict = checkScope(scope ?? [], root);
  if (!scopeVerdict.ok) throw unusable(scopeVerdict.code, scopeVerdict.message);

  const names = toolNamesFor(mode, toolOptions.enabled);
  const selected = names.includes("Run") ? await selectConfinement({ options: commands, env }) : undefined;
  const confinement = selected?.ok ? selected.confinement : undefined;
  const warnings = confinement?.findWarnings();
  const opened = await openWorkspace({
    root,
    paths: createPathPolicy({ scope, root, options: toolOptions }),
    redactor: createRedactor([...secrets, ...credentialValues(env)]),
    tools: toolOptions,
    limits: budgets,
    commands,
    env,
    confinement,
    commandsWrite: mode === "write",
    stateFolder: stateDir && resolve(stateDir),
  });
  if (!opened.ok) throw unusable(opened.code, opened.message);

  const { workspace } = opened;
  const tools = createTools(workspace, names);
  const runWithheld = selected?.ok === false ? selected.message : undefined;
  const caller = createCaller();
  const { close, ...history } = createHistory(workspace, caller.afterAll);
  return {
    ...history,
    root: workspace.root,
    tools,
    confinement: confinement?.name,
    runWithheld,
    warnings: runWithheld ? [runWithheld] : ((await warnings) ?? []),
    async call(name, input, context) {
      const tool = tools.find((candidate) => candidate.name === name);
      if (tool) return caller.call(tool, input, context?.signal);
      if (name === "Run" && runWithheld) return { text: runWithheld, error: "run_withheld" };
      const offered = tools.map((candidate) => candidate.name).join(", ");
      return { text: `There is no tool ${JSON.stringify(name)}. The tools are ${offered}.`, error: "unknown_tool" };
    },
    close,
  };
}
