import assert from "node:assert/strict";
import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startSimulator, type WebOptions } from "@understudy/deepseek-sim";
import type { JobResult } from "@understudy/delegation";
import { connect, type Host } from "./host.js";
import { createModel, type Task, type Turn } from "./model.js";
import type { Launch } from "./processes.js";
import { timed } from "./timing.js";

export const APPS = fileURLToPath(new URL("../../apps", import.meta.url));
export const WORKER = [process.execPath, join(APPS, "repo-worker/dist/main.js")];
export const SEARCH = [process.execPath, join(APPS, "search/dist/main.js")];

export type Stage = Awaited<ReturnType<typeof setStage>>;

async function setStage(parent: string, web?: WebOptions) {
  const folder = await mkdtemp(join(parent, "stage-"));
  const [home, state, temporary] = [join(folder, "home"), join(folder, "state"), join(folder, "tmp")];
  await Promise.all([home, state, temporary].map((path) => mkdir(path, { mode: 0o700 })));
  const { assign, script } = createModel();
  const simulator = await startSimulator({ script, web, keepBodies: false });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: temporary,
    DEEPSEEK_API_KEY: simulator.apiKey,
    DEEPSEEK_MCP_BASE_URL: simulator.url,
    DEEPSEEK_MCP_STATE_DIR: state,
    DS_BASE_URL: simulator.url,
    DS_RESULT_DIR: join(state, "results"),
  };
  const hosts: Host[] = [];
  const launch = (argv: string[], cwd = home, more: Launch["env"] = {}) => ({ argv, cwd, env: { ...env, ...more } });
  async function serve(...given: Parameters<typeof launch>): Promise<Host> {
    const host = await connect(launch(...given));
    hosts.push(host);
    return host;
  }
  async function close(): Promise<void> {
    await Promise.allSettled(hosts.map((host) => host.close()));
    await simulator.close();
  }
  return { folder, home, state, temporary, simulator, assign, launch, serve, close };
}

/** A simulator, an empty home and a state folder, from which servers and commands are started. */
export async function withStage<Result>(
  folder: string,
  use: (stage: Stage) => Promise<Result>,
  web?: WebOptions,
): Promise<Result> {
  const stage = await setStage(folder, web);
  return use(stage).finally(stage.close);
}

export const delegate = (host: Host, { objective }: Task, request: object = {}) =>
  host.call<JobResult>("delegate_to_deepseek", { objective, wait_seconds: 280, ...request });

export function assertCompleted(result: JobResult, task: Task): void {
  assert.equal(result.status, "completed", JSON.stringify(result));
  assert.equal(task.played, task.turns.length, "The job skipped turns.");
  assert.match(result.confinement, /bubblewrap|landlock|seatbelt/);
}

/** Runs one job to completion. `ms` leaves out the simulator's own time. */
export async function timeJob(stage: Stage, host: Host, turns: Turn[], request: object = {}) {
  const task = stage.assign(turns);
  const started = performance.now();
  const result = await delegate(host, task, request);
  const ms = performance.now() - started - task.simulatorMs;
  assertCompleted(result, task);
  return { ms, result, task };
}

export function timeAction(host: Host, { job_id }: JobResult, action: "undo" | "apply", files: number) {
  return timed(async () => {
    const report = await host.call<{ message: string }>("deepseek_job_action", { job_id, action });
    assert.match(report.message, new RegExp(`^(Restored|Applied) ${files} file`));
  });
}

export async function readDiff(host: Host, { job_id }: JobResult): Promise<string[]> {
  const pages: string[] = [];
  for (let offset: number | null = 0; offset !== null; ) {
    const page: { text: string; next_offset: number | null } = await host.call("deepseek_job", {
      job_id,
      view: "diff",
      offset,
    });
    pages.push(page.text);
    offset = page.next_offset;
  }
  return pages;
}
