import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { setStage } from "../support/stage.js";
import { finish } from "../support/steps.js";

const TASKS = { extensions: { "io.modelcontextprotocol/tasks": {} } };

/** Speaks the revision of 2026-07-28 itself, since a client library would hide the task behind its own polling. */
function connect(stage) {
  const server = stage.cli([]);
  onTestFinished(() => server.stdin.end() && server);
  const waiting = [];
  createInterface(server.stdout).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    waiting[id]?.(result ?? error);
  });
  return (method, params, capabilities = TASKS) =>
    new Promise((resolve) => {
      const _meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { name: "test-host", version: "1" },
        "io.modelcontextprotocol/clientCapabilities": capabilities,
      };
      const id = waiting.push(resolve) - 1;
      server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta } })}\n`);
    });
}

test("a long job becomes a task for a host that takes one, and cancelling the task cancels the job", async () => {
  const stage = await setStage();
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  stage.script([() => released.then(() => finish())]);
  stage.script([{ fault: "stall" }], "Stall.");
  const ask = connect(stage);
  const call = (name, input, capabilities) => ask("tools/call", { name, arguments: input }, capabilities);
  const delegate = (objective, capabilities) => call("delegate_to_deepseek", { objective }, capabilities);

  const plain = delegate("Plain.", {});
  const [slow, stalled] = await Promise.all([delegate("Slow."), delegate("Stall.")]);
  expect(slow).toMatchObject({ resultType: "task", status: "working" });
  await expect
    .poll(() => ask("tasks/get", { taskId: slow.taskId }), { timeout: 30_000 })
    .toMatchObject({ statusMessage: expect.stringContaining("thinking") });

  release();
  const ended = async () => (await ask("tasks/get", { taskId: slow.taskId })).result;
  expect((await vi.waitUntil(ended, 30_000)).structuredContent.status).toBe("completed");
  expect((await plain).structuredContent.status).toBe("completed");

  await ask("tasks/cancel", { taskId: stalled.taskId });
  const statuses = async () =>
    (await call("deepseek_job", {})).structuredContent.jobs.map(({ status }) => status).sort();
  await expect.poll(statuses, { timeout: 30_000 }).toEqual(["cancelled", "completed", "completed"]);
});
