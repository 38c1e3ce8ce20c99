import assert from "node:assert/strict";
import { join } from "node:path";
import type { SearchOutput } from "@understudy/web/schemas";
import { duration, type Figure, ratio } from "../harness/figure.js";
import { installedMegabytes } from "../harness/installed-size.js";
import { bareNode, timeBareNode, timeProgram } from "../harness/processes.js";
import { repositoryOf, SMALL } from "../harness/repository.js";
import { APPS, SEARCH, type Stage, WORKER, withStage } from "../harness/stage.js";
import { medians, timed } from "../harness/timing.js";
import type { Run } from "./index.js";
import { manualOf, questionAbout } from "./search/manual.js";

const PAGE_URL = "https://example.com/manual";

async function measureServers(stage: Stage, root: string): Promise<Figure[]> {
  const timeListing = async (argv: string[]) => {
    const started = performance.now();
    const host = await stage.serve(argv, root);
    await host.listTools();
    const ms = performance.now() - started;
    await host.close();
    return ms;
  };
  const ms = await medians(15, async () => ({
    node: await timeBareNode(),
    worker: await timeListing(WORKER),
    search: await timeListing(SEARCH),
  }));
  return [
    ratio("Worker: spawn to `tools/list`", ms.worker, bareNode(ms.node), 2.2),
    ratio("Search: spawn to `tools/list`", ms.search, bareNode(ms.node), 2.2),
  ];
}

async function measureFirstSearch(stage: Stage): Promise<Figure[]> {
  const ms = await medians(5, async () => {
    const host = await stage.serve(SEARCH);
    const search = (query: string) =>
      timed(async () => assert.equal((await host.call<SearchOutput>("search", { query })).results[0]?.url, PAGE_URL));
    return { first: await search("manual"), second: await search("timeout"), exit: await timed(host.close) };
  });
  return [
    duration("Search: first `search` call", ms.first),
    duration("Search: a later `search` call", ms.second),
    duration("Search: end of input to exit", ms.exit, 500),
  ];
}

async function measureCommandLines(stage: Stage, root: string): Promise<Figure[]> {
  const time = (argv: string[], expected: RegExp) => timeProgram(stage.launch(argv, root), expected);
  const { query, answer } = questionAbout(7);
  const { node, ...commands } = await medians(5, async () => ({
    node: await timeBareNode(),
    "deepseek-repo-mcp --help": await time([...WORKER, "--help"], /Usage/),
    "deepseek-repo-mcp --check": await time([...WORKER, "--check"], /confinement/),
    "deepseek-repo-mcp jobs": await time([...WORKER, "jobs", "--json"], /\[\]/),
    "deepseek-search-mcp --help": await time([...SEARCH, "--help"], /Usage/),
    "deepseek-search-mcp search": await time([...SEARCH, "search", "manual"], /example\.com/),
    "deepseek-search-mcp fetch --query": await time([...SEARCH, "fetch", PAGE_URL, "--query", query], RegExp(answer)),
  }));
  return Object.entries(commands).map(([command, ms]) => ratio(`\`${command}\``, ms, bareNode(node)));
}

export async function measureStartup({ folder }: Run): Promise<Figure[]> {
  const root = await repositoryOf(folder, SMALL);
  const measure = async (stage: Stage) => [
    ...(await measureServers(stage, root)),
    ...(await measureFirstSearch(stage)),
    ...(await measureCommandLines(stage, root)),
    { name: "Worker: installed size", value: installedMegabytes(join(APPS, "repo-worker")), unit: "MB", atMost: 15 },
    { name: "Search: installed size", value: installedMegabytes(join(APPS, "search")), unit: "MB", atMost: 3 },
  ];
  return withStage(folder, measure, { pages: { [PAGE_URL]: manualOf(50_000) } });
}
