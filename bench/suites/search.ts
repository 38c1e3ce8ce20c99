import assert from "node:assert/strict";
import type { Page } from "@understudy/deepseek-sim";
import type { FetchOutput } from "@understudy/web/schemas";
import { type Figure, ratio } from "../harness/figure.js";
import { bareNode, megabytesOf, timeBareNode } from "../harness/processes.js";
import { SEARCH, type Stage, withStage } from "../harness/stage.js";
import { medians, timed } from "../harness/timing.js";
import type { Run } from "./index.js";
import { measureAnswers } from "./search/answers.js";
import { manualOf, questionAbout } from "./search/manual.js";

const ROUNDS = 9;

type Publish = (page: Page) => string;

/** Each round has a new server, so its first fetch includes loading the client and the ranker. */
async function measureFocus(stage: Stage, publish: Publish): Promise<Figure[]> {
  const page = manualOf(500_000);
  const times = await medians(ROUNDS, async (round) => {
    const host = await stage.serve(SEARCH);
    const ask = (url: string, section: number) =>
      timed(async () => {
        const { query, answer } = questionAbout(section + round);
        const { passages } = await host.call<FetchOutput>("fetch", { url, query });
        assert.ok(passages?.[0]?.text.includes(answer), `The best passage lacks "${answer}".`);
      });
    const url = publish(page);
    const [cold, second, warm] = [await ask(url, 400), await ask(url, 100), await ask(publish(page), 200)];
    await host.close();
    return { cold, second, warm, bare: await timeBareNode() };
  });
  const bare = bareNode(times.bare);
  return [
    ratio("Focused fetch of a 500 KB page, as a new server's first call", times.cold, bare, 4),
    ratio("A second query on that page", times.second, bare, 0.4),
    ratio("Focused fetch of another 500 KB page", times.warm, bare, 4),
  ];
}

/** The result is read by a second server, which has never held it in memory. */
async function measurePaging(stage: Stage, publish: Publish): Promise<Figure[]> {
  const writer = await stage.serve(SEARCH);
  const { _result } = await writer.call<FetchOutput>("fetch", { url: publish(manualOf(50_000_000)) });
  assert.ok(_result, "The page was not archived.");
  await writer.close();
  const reader = await stage.serve(SEARCH);
  const read = (offset: number) => timed(() => reader.call("read_result", { result_id: _result.result_id, offset }));
  await read(0);
  const before = megabytesOf(reader.pid, "VmRSS");
  const { first, last } = await medians(10 * ROUNDS, async () => ({
    first: await read(0),
    last: await read(_result.total_chars - 4000),
  }));
  const added = megabytesOf(reader.pid, "VmRSS") - before;
  return [
    ratio("Last page of a 50 MB result", last, { name: "the first page", value: first }, 2),
    { name: "Memory added by paging that result", value: added, unit: "MB", atMost: 25 },
  ];
}

export function measureSearch({ folder, live = false }: Run): Promise<Figure[]> {
  const pages: Record<string, Page> = {};
  const publish: Publish = (page) => {
    const url = `https://example.com/${Object.keys(pages).length}`;
    pages[url] = page;
    return url;
  };
  const measure = async (stage: Stage) => [
    ...(await measureAnswers(stage, live)),
    ...(await measureFocus(stage, publish)),
    ...(await measurePaging(stage, publish)),
  ];
  return withStage(folder, measure, { pages });
}
