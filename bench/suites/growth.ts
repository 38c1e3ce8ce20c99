import assert from "node:assert/strict";
import type { FetchOutput, ReadOutput } from "@understudy/web/schemas";
import { type Figure, ratio } from "../harness/figure.js";
import { call, FINISH, FIX_SUM, READ_SUM, readModule, type Turn } from "../harness/model.js";
import { IDLE_COMMAND, moduleMark, modulePath, repositoryOf, reset, SMALL } from "../harness/repository.js";
import { readDiff, SEARCH, type Stage, timeAction, timeJob, WORKER, withStage } from "../harness/stage.js";
import { medians, repeat, timed } from "../harness/timing.js";
import type { Run } from "./index.js";
import { manualOf, questionAbout } from "./search/manual.js";

/** Ten times the work may cost ten times as much, and an item no more among ten times as many; both allow for noise. */
const LINEAR = 12;
const FLAT = 2;
const ROOMY = { DEEPSEEK_MCP_MAX_TURNS: "1000", DEEPSEEK_MCP_MAX_TOOL_CALLS: "5000", DEEPSEEK_MCP_MAX_COST_USD: "100" };

type Sampler = () => Promise<Record<string, number>>;
interface Dimension {
  what: string;
  usual: number;
  atMost: number;
  prepare(stage: Stage, size: number, folder: string): Promise<Sampler>;
}

const turns: Dimension["prepare"] = async (stage, size, folder) => {
  const host = await stage.serve(WORKER, await repositoryOf(folder, 1000), ROOMY);
  const reads = Array.from({ length: size - 1 }, (_, index) => readModule(index));
  return async () => ({ "A reading job": (await timeJob(stage, host, [...reads, FINISH])).ms });
};

const files: Dimension["prepare"] = async (stage, size, folder) => {
  const root = await repositoryOf(folder, size);
  const host = await stage.serve(WORKER, root);
  const steps = [
    call("Grep", { pattern: "const sum" }),
    READ_SUM,
    FIX_SUM,
    call("Run", { command: IDLE_COMMAND }, /v\d/),
  ];
  return async () => {
    const { ms } = await timeJob(stage, host, [...steps, FINISH], { mode: "write" });
    await reset(root);
    return { "A five-step job": ms };
  };
};

const changedFiles: Dimension["prepare"] = async (stage, size, folder) => {
  const host = await stage.serve(WORKER, await repositoryOf(folder, 1000), ROOMY);
  const batch = (first: number): Turn => ({
    calls: Array.from({ length: 10 }, (_, offset) => first + offset).flatMap((index) => [
      { name: "Read", arguments: { file_path: modulePath(index) } },
      {
        name: "Edit",
        arguments: { file_path: modulePath(index), old_string: moduleMark(index), new_string: "// New." },
      },
    ]),
  });
  const steps = [...Array.from({ length: size / 10 }, (_, turn) => batch(10 * turn)), FINISH];
  return async () => {
    const { ms, result } = await timeJob(stage, host, steps, { mode: "write", isolation: "copy" });
    return {
      "An isolated job": ms,
      "Paging through its diff": await timed(async () => {
        assert.equal((await readDiff(host, result)).join("").match(/^\+\/\/ New\./gm)?.length, size);
      }),
      Apply: await timeAction(host, result, "apply", size),
      Undo: await timeAction(host, result, "undo", size),
    };
  };
};

const jobRecords: Dimension["prepare"] = async (stage, size, folder) => {
  const host = await stage.serve(WORKER, await repositoryOf(folder, SMALL));
  await repeat(size, 4, () => timeJob(stage, host, [FINISH]));
  return async () => ({
    "A reading job": (await timeJob(stage, host, [READ_SUM, FINISH])).ms,
    "The job list": await timed(async () => {
      assert.equal((await host.call<{ jobs: unknown[] }>("deepseek_job", {})).jobs.length, 20);
    }),
  });
};

/** A page's address says how many bytes it has. */
const pageAt = (url: string) => pages.get(Number(new URL(url).pathname.slice(1)));
const pages = new Map([50_000, 500_000, 5_000_000].map((bytes) => [bytes, manualOf(bytes)]));

async function reader(stage: Stage, bytes: number) {
  const host = await stage.serve(SEARCH);
  const { query, answer } = questionAbout(30);
  const url = `https://example.com/${bytes}`;
  const sample = async () => {
    let result_id: string | undefined;
    return {
      "A focused fetch": await timed(async () => {
        const { passages, _result } = await host.call<FetchOutput>("fetch", { url, query, refresh: true });
        assert.ok(passages?.[0]?.text.includes(answer));
        result_id = _result?.result_id;
      }),
      "Finding a phrase": await timed(async () => {
        assert.equal((await host.call<ReadOutput>("read_result", { result_id, find: answer })).total_matches, 1);
      }),
    };
  };
  return { host, sample };
}

const archivedResults: Dimension["prepare"] = async (stage, size) => {
  const { host, sample } = await reader(stage, 50_000);
  await repeat(size, 8, async (index) => {
    assert.ok((await host.call<FetchOutput>("search", { query: `query ${index}`, need_content: true }))._result);
  });
  return sample;
};

const DIMENSIONS: Dimension[] = [
  { what: "turns", usual: 24, atMost: LINEAR, prepare: turns },
  { what: "files", usual: 10_000, atMost: LINEAR, prepare: files },
  { what: "changed files", usual: 30, atMost: LINEAR, prepare: changedFiles },
  { what: "job records", usual: 50, atMost: FLAT, prepare: jobRecords },
  {
    what: "bytes of page",
    usual: 500_000,
    atMost: LINEAR,
    prepare: async (stage, size) => (await reader(stage, size)).sample,
  },
  { what: "archived results", usual: 100, atMost: FLAT, prepare: archivedResults },
];

async function measureDimension({ what, usual, atMost, prepare }: Dimension, folder: string): Promise<Figure[]> {
  const web = { pages: pageAt, search: [{ url: "https://example.com/50000", content: manualOf(20_000).content }] };
  const staged = <Result>(size: number, use: (sample: Sampler) => Promise<Result>) =>
    withStage(folder, async (stage) => use(await prepare(stage, size, folder)), web);
  const tenfold = `${(10 * usual).toLocaleString("en")} ${what}`;
  const ms = await staged(usual, (small) =>
    staged(10 * usual, (large) =>
      medians(5, async (): Promise<Record<string, number>> => {
        const usualSample = await small();
        const renamed = Object.entries(await large()).map(([name, value]) => [`${name}, ${tenfold}`, value]);
        return { ...usualSample, ...Object.fromEntries(renamed) };
      }),
    ),
  );
  return Object.entries(ms).flatMap(([name, value]) => {
    const grown = ms[`${name}, ${tenfold}`];
    return grown === undefined ? [] : ratio(`${name}, ${tenfold}`, grown, { name: "a tenth", value }, atMost);
  });
}

export async function measureGrowth({ folder }: Run): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const dimension of DIMENSIONS) figures.push(...(await measureDimension(dimension, folder)));
  return figures;
}
