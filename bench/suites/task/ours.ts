import assert from "node:assert/strict";
import type { Host } from "../../harness/host.js";
import { call, FINISH, FIX_SUM, type Task } from "../../harness/model.js";
import { run } from "../../harness/processes.js";
import { TEST_COMMAND } from "../../harness/repository.js";
import { assertCompleted, delegate, type Stage, WORKER } from "../../harness/stage.js";
import { type Agent, type Dialect, SUM_FOUND, TEST_PASSED } from "./agent.js";

const dialect: Dialect = {
  grep: call("Grep", { pattern: "const sum" }, SUM_FOUND),
  read: (file_path, yields) => call("Read", { file_path }, yields),
  edit: FIX_SUM,
  test: call("Run", { command: TEST_COMMAND.join(" ") }, TEST_PASSED),
  finish: FINISH,
};

const modeFor = ({ turns }: Task) => (turns.includes(FIX_SUM) ? "write" : "read_only");

async function perform(host: Host, task: Task, verification?: string[][]): Promise<void> {
  const result = await delegate(host, task, { mode: modeFor(task), verification });
  assertCompleted(result, task);
  if (verification) assert.equal(result.verification[0]?.exit_code, 0);
}

export async function ourAgents(stage: Stage, root: string, node: string, env: { PATH?: string }) {
  const argv = [node, ...WORKER.slice(1)];
  const running = await stage.serve(argv, root, env);
  const warm = (verification?: string[][]): Agent => ({
    dialect,
    perform: (task) => perform(running, task, verification),
  });
  const cold = (verification?: string[][]): Agent => ({
    dialect,
    async perform(task, prefix) {
      const host = await stage.serve([...prefix, ...argv], root, env);
      await host.listTools();
      await perform(host, task, verification);
      await host.close();
    },
  });
  const commandLine: Agent = {
    dialect,
    async perform(task, prefix) {
      const command = [...prefix, ...argv, "run", "--json", "--mode", modeFor(task), task.objective];
      assertCompleted(JSON.parse(await run(stage.launch(command, root, env))), task);
    },
  };
  return {
    warm: warm(),
    warmVerified: warm([TEST_COMMAND]),
    cold: cold(),
    coldVerified: cold([TEST_COMMAND]),
    commandLine,
  };
}
