import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { rounded } from "../../harness/figure.js";
import { type Host, textOf } from "../../harness/host.js";
import { FINISH, READ_SUM } from "../../harness/model.js";
import { megabytesOf } from "../../harness/processes.js";
import { SEARCH, timeJob, WORKER, withStage } from "../../harness/stage.js";
import { fetchAnswer, type Trial } from "./trial.js";

const MB = 2 ** 20;
const MEMORY_CAP = ["prlimit", `--data=${400 * MB}`];
/** Includes the time that 200 MB takes to cross a pipe. */
const REFUSAL_MS = 5000;
const UNREAD_CALLS = 1000;
const UNREAD_MS = 3000;

const peakOf = ({ pid }: Host) => `peak ${rounded(megabytesOf(pid, "VmHWM"))} MB`;

async function stopReading(host: Host, ask: () => Promise<unknown>): Promise<string> {
  host.child.stdout.pause();
  const answers = Promise.all(Array.from({ length: UNREAD_CALLS }, ask));
  await Promise.all([answers, setTimeout(UNREAD_MS).then(() => host.child.stdout.resume())]);
  return `All ${UNREAD_CALLS} calls were answered once it read again; ${peakOf(host)}.`;
}

async function refuseAll(host: Host, requests: [what: string, tool: string, input: object][]): Promise<string> {
  for (const [what, tool, input] of requests) {
    const pending = host.attempt(tool, input);
    const started = performance.now();
    const text = textOf(await pending.catch((error: unknown) => assert.fail(`${what}: ${error}`)));
    const ms = performance.now() - started;
    assert.match(text, /limit|at most|more than|expected string/i, `${what}: ${text}`);
    assert.ok(ms < REFUSAL_MS && text.length < 12_000, `${what}: ${text.length} characters after ${rounded(ms)} ms`);
  }
  return `All ${requests.length} were refused; ${peakOf(host)}.`;
}

const unreadWorker: Trial = async (stage, root) => {
  const host = await stage.serve([...MEMORY_CAP, ...WORKER], root);
  const { result } = await timeJob(stage, host, [READ_SUM, FINISH]);
  return stopReading(host, () => host.call("deepseek_job", { job_id: result.job_id }));
};

const unreadSearch: Trial = async (stage) => {
  const host = await stage.serve([...MEMORY_CAP, ...SEARCH]);
  const { _result } = await fetchAnswer(host, "page");
  return stopReading(host, () => host.call("read_result", { result_id: _result?.result_id }));
};

const oversizedJobs: Trial = async (stage, root) => {
  const host = await stage.serve([...MEMORY_CAP, ...WORKER], root);
  const job = (what: string, fields: object): [string, string, object] => [
    what,
    "delegate_to_deepseek",
    { objective: "Look.", mode: "write", ...fields },
  ];
  const said = await refuseAll(host, [
    job("A 200 MB request", { objective: "x".repeat(200 * MB) }),
    job("A 7 MB objective", { objective: "x".repeat(7 * MB) }),
    job("A million globs", { scope: Array(1_000_000).fill("a") }),
    job("A glob of 2^40 alternatives", { scope: ["{a,b}".repeat(40)] }),
    job("A million constraints that are not text", { constraints: Array(1_000_000).fill(0) }),
  ]);
  await timeJob(stage, host, [READ_SUM, FINISH]);
  return said;
};

const oversizedSearches: Trial = async (stage) => {
  const host = await stage.serve([...MEMORY_CAP, ...SEARCH]);
  const said = await refuseAll(host, [
    ["A 200 MB request", "search", { query: "x".repeat(200 * MB) }],
    ["A 7 MB query", "search", { query: "x".repeat(7 * MB) }],
    ["A 7 MB URL", "fetch", { url: `https://example.com/${"x".repeat(7 * MB)}` }],
  ]);
  await fetchAnswer(host, "page");
  return said;
};

const endlessPages: Trial = ({ folder }) =>
  withStage(
    folder,
    async (stage) => {
      const host = await stage.serve([...MEMORY_CAP, ...SEARCH]);
      const urls = Array.from({ length: 10 }, (_, page) => `https://example.com/${page}`);
      return refuseAll(
        host,
        urls.map((url) => [url, "fetch", { url }]),
      );
    },
    { faults: () => "endless_body" },
  );

export const CLIENT_FAULTS: Record<string, Trial> = {
  "Worker: the client stops reading": unreadWorker,
  "Search: the client stops reading": unreadSearch,
  "Worker: requests over the limits, in 400 MB": oversizedJobs,
  "Search: requests over the limits, in 400 MB": oversizedSearches,
  "Search: pages without an end, in 400 MB": endlessPages,
};
