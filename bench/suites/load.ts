import assert from "node:assert/strict";
import { on } from "node:events";
import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { CHAT_FAULTS, WEB_FAULTS } from "@understudy/deepseek-sim";
import type { FetchOutput } from "@understudy/web/schemas";
import { type Figure, rounded } from "../harness/figure.js";
import { type Host, textOf } from "../harness/host.js";
import { call, FINISH, FIX_SUM, READ_SUM, readModule } from "../harness/model.js";
import { childrenOf, megabytesOf } from "../harness/processes.js";
import { IDLE_COMMAND, repositoryOf, reset, SMALL } from "../harness/repository.js";
import { assertCompleted, delegate, SEARCH, type Stage, WORKER, withStage } from "../harness/stage.js";
import { median, repeat } from "../harness/timing.js";
import type { Run } from "./index.js";
import { manualOf, questionAbout } from "./search/manual.js";

const FAULT_RATE = 0.05;
const BATCHES = 10;
const SETTLE_MS = 300;
const PROBE = { NODE_OPTIONS: `--expose-gc --import=${new URL("load/report-memory.mjs", import.meta.url)}` };

/** The resident set alone would mostly show when garbage was last collected. */
async function heldMegabytes({ child }: Host): Promise<number> {
  const log = on(child.stderr, "data", { signal: AbortSignal.timeout(30_000) });
  child.kill("SIGUSR2");
  for await (const [chunk] of log) {
    const bytes = /^held (\d+)$/m.exec(String(chunk))?.[1];
    if (bytes) return Number(bytes) / 2 ** 20;
  }
  return Number.NaN;
}

function randomFaults<Name>(names: readonly Name[]): () => Name | undefined {
  let seed = 20_011;
  const next = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  return () => (next() < FAULT_RATE ? names[Math.floor(next() * names.length)] : undefined);
}

interface Load {
  name: string;
  calls: number;
  width: number;
  /** False for a clear failure that a fault explains. Anything else that is wrong throws. */
  attempt(index: number): Promise<boolean>;
}

/** The server is looked at after each batch, at rest. The first batches warm it up and are not compared. */
async function apply(stage: Stage, host: Host, { name, calls, width, attempt }: Load): Promise<Figure[]> {
  const { pid } = host;
  const samples: Record<"held" | "memory" | "descriptors" | "children" | "temporary", number>[] = [];
  let succeeded = 0;
  for (let done = 0; done < calls; done += calls / BATCHES) {
    await repeat(calls / BATCHES, width, async (index) => {
      if (await attempt(done + index)) succeeded++;
    });
    const held = await heldMegabytes(host);
    await setTimeout(SETTLE_MS);
    samples.push({
      held,
      memory: megabytesOf(pid, "VmRSS"),
      descriptors: readdirSync(`/proc/${pid}/fd`).length,
      children: childrenOf(pid).length,
      temporary: readdirSync(stage.temporary, { recursive: true }).length,
    });
  }
  const growth = (key: keyof (typeof samples)[number], what: string, unit: string, atMost: number): Figure => {
    const series = samples.map((sample) => sample[key]);
    const value = median(series.slice(-3)) - median(series.slice(2, 5));
    return { name: `${name}: growth in ${what}`, value, unit, atMost, detail: series.map(rounded).join(", ") };
  };
  const faults = stage.simulator.requests.filter(({ fault }) => fault).length;
  const detail = `all ${calls} answered; ${faults} faults injected`;
  return [
    { name: `${name}: calls that succeeded`, value: succeeded, unit: "calls", atLeast: 0.85 * calls, detail },
    growth("held", "memory held after collection", "MB", 5),
    growth("memory", "resident memory", "MB", 20),
    // The pool keeps up to one idle connection for each call that was under way.
    growth("descriptors", "descriptors", "open", Math.ceil(width / 5)),
    growth("children", "child processes", "running", 0),
    growth("temporary", "temporary files", "files", 0),
    { name: `${name}: peak memory`, value: megabytesOf(pid, "VmHWM"), unit: "MB" },
  ];
}

async function loadWorker(stage: Stage, root: string): Promise<Figure[]> {
  const impatient = { DEEPSEEK_MCP_TIMEOUT_SECONDS: "1", DEEPSEEK_MCP_RETRY_BASE_DELAY: "0.01" };
  const host = await stage.serve(WORKER, root, { ...PROBE, ...impatient });
  const nextFault = randomFaults(CHAT_FAULTS);
  const write = [READ_SUM, FIX_SUM, call("Run", { command: IDLE_COMMAND }), FINISH];
  async function attempt(index: number): Promise<boolean> {
    const writes = index % 5 === 0;
    let faulted = false;
    const task = stage.assign(writes ? write : [readModule(index % 20), FINISH], () => {
      const fault = nextFault();
      faulted ||= fault !== undefined;
      return fault && { fault };
    });
    const isolation = index % 25 === 0 ? "copy" : "none";
    const result = await delegate(host, task, writes ? { mode: "write", isolation } : {});
    if (writes) await reset(root);
    if (faulted && result.status !== "completed") assert.ok(result.reason, JSON.stringify(result));
    else assertCompleted(result, task);
    return result.status === "completed";
  }
  return apply(stage, host, { name: "Worker", calls: 500, width: 1, attempt });
}

async function loadSearch(stage: Stage): Promise<Figure[]> {
  const host = await stage.serve(SEARCH, undefined, { ...PROBE, DS_TIMEOUT_SECONDS: "5" });
  const { query, answer } = questionAbout(12);
  let result_id: string | undefined;
  async function attempt(index: number): Promise<boolean> {
    const ask = (): [tool: string, input: object, expected: string] => {
      if (index % 2 === 1) return ["search", { query: `query ${index}` }, "example.com"];
      if (index % 4 === 2 && result_id) return ["read_result", { result_id, query }, answer];
      return ["fetch", { url: `https://example.com/${index}`, query }, answer];
    };
    const [tool, input, expected] = ask();
    const reply = await host.attempt(tool, input);
    const text = textOf(reply);
    if (reply.result?.isError) {
      assert.ok(tool !== "read_result" && !text.includes("unexpectedly"), text);
      return false;
    }
    if (tool === "search" && text === '{"results":[]}') return false;
    assert.ok(text.includes(expected), `${tool} answered ${text}`);
    if (tool === "fetch") result_id = (reply.result?.structuredContent as FetchOutput | undefined)?._result?.result_id;
    return true;
  }
  return apply(stage, host, { name: "Search", calls: 2000, width: 50, attempt });
}

export async function measureLoad({ folder }: Run): Promise<Figure[]> {
  const root = await repositoryOf(folder, SMALL);
  const page = manualOf(50_000);
  // An endless body lifts the resident set by the body limit, which would hide a slow leak. The faults suite sends those.
  const faults = randomFaults(WEB_FAULTS.filter((name) => name !== "endless_body"));
  const web = { pages: () => page, search: [{ url: "https://example.com/" }], faults };
  return [
    ...(await withStage(folder, (stage) => loadWorker(stage, root))),
    ...(await withStage(folder, loadSearch, web)),
  ];
}
