import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { processesWith } from "../../../../packages/confinement/test/find-processes.js";
import { defaultWaitSeconds } from "../../src/server/wait-limit.js";
import { BROKEN_SUM, SUM_PROJECT } from "../support/project.js";
import { BUNDLE, serve, setStage } from "../support/stage.js";
import { finish, fixSum, gate, read, run, write } from "../support/steps.js";

const WRITE = { objective: "Fix sum.", mode: "write" };
const SLOW = { timeout: 30_000 };
const STUBBORN = { ...SUM_PROJECT, "hang.js": "process.on('SIGTERM', () => {}); setInterval(() => {}, 99);" };

test("the default wait is as long as the client allows", () => {
  expect(
    ["claude-code", "codex-mcp-client", "cursor", undefined].map((client) => defaultWaitSeconds({ client })),
  ).toEqual([undefined, 285, 50, 50]);
});

test.each(["v1", "v2"])("a long job is handed back, listed, and followed with progress (%s)", async (sdk) => {
  const pause = gate(read("README.md"));
  const { delegate, job } = await serve([read("src/sum.js"), pause, finish()], { sdk });
  const started = await delegate({ objective: "Explain.", wait_seconds: 0 });
  const { job_id } = started;
  expect(started).toMatchObject({ status: "running", next: `deepseek_job {"job_id":"${job_id}"}` });
  await pause.reached;
  expect(await job({ job_id, wait_seconds: 0.1 })).toMatchObject({
    status: "running",
    progress: { turn: 2, tool_calls: 1 },
  });
  expect((await job({})).jobs).toMatchObject([{ job_id, status: "running", objective: "Explain." }]);

  const messages = [];
  const onprogress = ({ message }) => {
    messages.push(message);
    pause.open();
  };
  expect((await job({ job_id }, { onprogress })).status).toBe("completed");
  expect(messages[0]).toMatch(/^turn 2: thinking \(\$0\.\d+\)$/);
  expect(messages).toContainEqual(expect.stringContaining("reading README.md"));
  expect(messages).toContainEqual(expect.stringContaining("turn 3"));
});

test("progress keeps coming while nothing happens", async () => {
  const pause = gate();
  const { delegate, job } = await serve([pause]);
  const { job_id } = await delegate({ objective: "Explain.", wait_seconds: 0 });
  await pause.reached;
  let heard = 0;
  expect((await job({ job_id }, { onprogress: () => ++heard === 2 && pause.open() })).status).toBe("completed");
});

test.each(["this server", "another server", "the host"])("cancelling from %s stops the command", async (by) => {
  const word = randomUUID();
  const server = await serve([fixSum, run(["node", "hang.js", word])], { files: STUBBORN });
  const host = new AbortController();
  const pending = server.delegate(WRITE, { signal: host.signal }).catch(() => {});
  await expect.poll(() => processesWith(word), SLOW).not.toEqual([]);
  const [{ job_id }] = (await server.job({})).jobs;
  if (by === "the host") host.abort();
  else
    expect((await (by === "this server" ? server : await server.start()).act(job_id, "cancel")).status).toBe(
      "cancelled",
    );
  await pending;
  expect(await server.job({ job_id })).toMatchObject({ status: "cancelled", changed_files: ["src/sum.js"] });
  expect(processesWith(word)).toEqual([]);
  await server.act(job_id, "undo");
  expect(server.repo.read("src/sum.js")).toBe(BROKEN_SUM);
});

test("cancelling a wait leaves the job running, and undo must wait for its end", async () => {
  const pause = gate();
  const { delegate, job, act } = await serve([fixSum, pause]);
  const { job_id } = await delegate({ ...WRITE, wait_seconds: 0 });
  await pause.reached;
  const host = new AbortController();
  await expect(job({ job_id }, { signal: host.signal, onprogress: () => host.abort() })).rejects.toThrow();
  expect((await act(job_id, "undo")).error.code).toBe("JOB_RUNNING");
  pause.open();
  expect((await job({ job_id })).status).toBe("completed");
});

test.each(["end of input", "SIGINT", "SIGTERM", "SIGKILL"])(
  "after %s no child is left, and the job is failed",
  async (how) => {
    const word = randomUUID();
    const { script, environment, repo, start } = await setStage({ files: STUBBORN });
    script([fixSum, run(["node", "hang.js", word])]);
    const server = execa(process.execPath, [BUNDLE], {
      cwd: repo.root,
      env: environment(),
      extendEnv: false,
      reject: false,
    });
    const send = (id, method, params) =>
      server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    send(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "raw", version: "1" },
    });
    send(2, "tools/call", { name: "delegate_to_deepseek", arguments: WRITE });
    await expect.poll(() => processesWith(word), SLOW).not.toEqual([]);
    if (how === "end of input") server.stdin.end();
    else process.kill(server.pid, how);
    expect((await server).exitCode).toBe(how === "SIGKILL" ? undefined : 0);
    await expect.poll(() => processesWith(word), SLOW).toEqual([]);

    const later = await start();
    const [{ job_id }] = (await later.job({})).jobs;
    expect(await later.job({ job_id, wait_seconds: 0 })).toMatchObject({
      status: "failed",
      reason: expect.stringMatching(/server.*(died|exited)/),
      changed_files: ["src/sum.js"],
      metrics: { turns: 2 },
    });
  },
);

test.each([0, 1, 2, 3, 4, 5])(
  "killed at a random moment (%i), a job is failed and undo restores the tree",
  async (seed) => {
    const files = { ...SUM_PROJECT, "x.js": 'import fs from "node:fs"; fs.appendFileSync("README.md", "more");' };
    const steps = [fixSum, write("a/new.txt", "new"), run("node x.js"), write("b.txt", "b"), run("node x.js"), gate()];
    const { delegate, pid, start, repo, chats } = await serve(steps, { files });
    repo.write({ "README.md": "# Dirty\n" });
    const { job_id } = await delegate({ ...WRITE, wait_seconds: 0 });
    await expect.poll(() => chats().length, { ...SLOW, interval: 1 }).toBeGreaterThan(seed % 5);
    await sleep((seed * 37) % 61);
    process.kill(pid, "SIGKILL");

    const later = await start();
    expect((await later.job({ job_id, wait_seconds: 0 })).status).toBe("failed");
    await later.act(job_id, "undo");
    expect(repo.git("status", "--porcelain")).toBe(" M README.md\n");
    expect(repo.read("README.md")).toBe("# Dirty\n");
  },
);
