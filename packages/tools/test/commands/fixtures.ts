import { callTool } from "@understudy/agent-loop";
import { createPathPolicy, createRedactor } from "@understudy/policy";
import { onTestFinished } from "vitest";
import { API_KEY, writeFiles } from "../../../confinement/test/fixtures.js";
import {
  commandOptionsSchema,
  createTools,
  openWorkspace,
  outputLimitsSchema,
  selectConfinement,
  TOOL_NAMES,
  toolOptionsSchema,
} from "../../src/index.js";

export * from "../../../confinement/test/fixtures.js";

const selections = new Map();

/** A workspace with commands. `name` is a back end, and perhaps a kind of layer after a space. */
export async function openRunner(name, root, { options = {}, pathOptions = {}, scope, limits = {}, ...rest } = {}) {
  const [confinement, layer] = name.split(" ");
  const commands = commandOptionsSchema.parse({ ...options, confinement, layer });
  if (!selections.has(name)) selections.set(name, selectConfinement({ options: commands, env: process.env }));
  const selected = await selections.get(name);
  if (!selected.ok) throw new Error(selected.message);
  const opened = await openWorkspace({
    root,
    paths: createPathPolicy({ scope, options: pathOptions }),
    redactor: createRedactor([API_KEY]),
    tools: toolOptionsSchema.parse({}),
    limits: outputLimitsSchema.parse(limits),
    commands,
    env: process.env,
    confinement: selected.confinement,
    ...rest,
  });
  if (!opened.ok) throw new Error(opened.message);
  const { workspace } = opened;
  onTestFinished(workspace.close);
  const runner = workspace.commands;
  const tools = Object.fromEntries(createTools(workspace, TOOL_NAMES).map((tool) => [tool.name, tool]));
  async function run(command, request = {}) {
    const outcome = await runner.run({ command, ...request });
    if (!outcome.ok) throw new Error(`${outcome.code}: ${outcome.message}`);
    return outcome;
  }
  return {
    workspace,
    runner,
    run,
    call: (tool, input) => callTool(tools[tool], input, {}),
    /** Runs shell commands from a script, which the strict rules allow too. */
    shell(source, request = {}) {
      writeFiles(root, { "check.sh": `#!/bin/sh\n${source}` });
      return run(["./check.sh"], request);
    },
  };
}
