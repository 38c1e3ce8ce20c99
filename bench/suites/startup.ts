import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { SearchOutput } from "@understudy/web/schemas";
import { build } from "tsup";
import { duration, type Figure, ratio } from "../harness/figure.js";
import { installedMegabytes } from "../harness/installed-size.js";
import { timeProgram } from "../harness/processes.js";
import { repositoryOf, SMALL } from "../harness/repository.js";
import { APPS, SEARCH, type Stage, WORKER, withStage } from "../harness/stage.js";
import { medians, timed } from "../harness/timing.js";
import type { Run } from "./index.js";
import { manualOf, questionAbout } from "./search/manual.js";

const PAGE_URL = "https://example.com/manual";

/** Bundling halves its start-up. */
async function bundleEmptyServer(outDir: string): Promise<string[]> {
  const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  await build({
    entry: [at("startup/empty-server.mjs")],
    outDir,
    outExtension: () => ({ js: ".mjs" }),
    format: "esm",
    target: "node20",
    noExternal: [/./],
    minify: true,
    config: false,
    silent: true,
    esbuildOptions(options) {
      options.alias = { "@modelcontextprotocol/server/_shims": at("../../scripts/build/sdk-shims.ts") };
    },
  });
  return [process.execPath, join(outDir, "empty-server.mjs")];
}

async function measureServers(stage: Stage, root: string): Promise<Figure[]> {
  const emptyServer = await bundleEmptyServer(stage.folder);
  const timeListing = async (argv: string[]) => {
    const started = performance.now();
    const host = await stage.serve(argv, root);
    await host.listTools();
    const ms = performance.now() - started;
    await host.close();
    return ms;
  };
  const ms = await medians(15, async () => ({
    empty: await timeListing(emptyServer),
    worker: await timeListing(WORKER),
    search: await timeListing(SEARCH),
  }));
  const empty = { name: "an empty server on the SDK", value: ms.empty };
  return [
    ratio("Worker: spawn to `tools/list`", ms.worker, empty, 1.15),
    ratio("Search: spawn to `tools/list`", ms.search, empty, 1.15),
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
  const commands = await medians(5, async () => ({
    "deepseek-repo-mcp --help": await time([...WORKER, "--help"], /Usage/),
    "deepseek-repo-mcp --check": await time([...WORKER, "--check"], /confinement/),
    "deepseek-repo-mcp jobs": await time([...WORKER, "jobs", "--json"], /\[\]/),
    "deepseek-search-mcp --help": await time([...SEARCH, "--help"], /Usage/),
    "deepseek-search-mcp search": await time([...SEARCH, "search", "manual"], /example\.com/),
    "deepseek-search-mcp fetch --query": await time([...SEARCH, "fetch", PAGE_URL, "--query", query], RegExp(answer)),
  }));
  return Object.entries(commands).map(([command, ms]) => duration(`\`${command}\``, ms));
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
