import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type Page, type Simulator, startSimulator } from "@understudy/deepseek-sim";
import { type FetchOutput, fetchOutputSchema } from "@understudy/web/schemas";
import { execa } from "execa";
import { manualOf, questionAbout } from "./search/manual.js";
import { readXquad } from "./search/xquad.js";

type Figure = { name: string; value: number; unit: string; atMost?: number; atLeast?: number };
type Server = {
  call(name: string, input: Record<string, unknown>): Promise<unknown>;
  fetch(input: Record<string, unknown>): Promise<FetchOutput>;
  /** Undefined where the system does not say. */
  residentMegabytes(): Promise<number | undefined>;
};
type Bench = { simulator: Simulator; publish(page: Page): string };

const SERVER = fileURLToPath(new URL("../../apps/search/dist/main.js", import.meta.url));
const ROUNDS = 9;
const TIMES_NODE = "× node -e 0";

/** Measures the built search server over stdio, against the simulator. */
export async function measureSearch(): Promise<Figure[]> {
  const pages: Record<string, Page> = {};
  const simulator = await startSimulator({ web: { pages }, keepBodies: false });
  const publish = (page: Page) => {
    const url = `https://example.com/${Object.keys(pages).length}`;
    pages[url] = page;
    return url;
  };
  const bench = { simulator, publish };
  try {
    return [...(await measureAnswers(bench)), ...(await measureFocus(bench)), ...(await measurePaging(bench))];
  } finally {
    await simulator.close();
  }
}

async function measureAnswers(bench: Bench): Promise<Figure[]> {
  const folder = process.env.UNDERSTUDY_XQUAD_DIR;
  const figures: Figure[] = [];
  for (const { language, page, questions } of folder ? await readXquad(folder) : []) {
    const url = bench.publish(page);
    let found = 0;
    await withServer(bench, async (server) => {
      for (const { question, answer } of questions) {
        const { passages = [] } = await server.fetch({ url, query: question });
        if (passages.some(({ text }) => text.includes(answer))) found++;
      }
    });
    const value = (100 * found) / questions.length;
    figures.push({ name: `XQuAD answers found in one fetch, ${language}`, value, unit: "%", atLeast: 97 });
  }
  return figures;
}

/** Each round has a new server, so the first fetch includes loading the client and the ranker. */
async function measureFocus(bench: Bench): Promise<Figure[]> {
  const url = bench.publish(manualOf(500_000));
  const [bare, first, second]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(await timed(() => execa(process.execPath, ["-e", "0"])));
    await withServer(bench, async (server) => {
      const ask = async (section: number) => {
        const { query, answer } = questionAbout(section);
        const { passages } = await server.fetch({ url, query });
        if (!passages?.[0]?.text.includes(answer)) throw new Error(`The best passage lacks "${answer}".`);
      };
      first.push(await timed(() => ask(400 + round)));
      second.push(await timed(() => ask(100 + round)));
    });
  }
  return [
    { name: "Focused fetch of a 500 KB page", value: median(first) / median(bare), unit: TIMES_NODE, atMost: 4 },
    { name: "Second query on that page", value: median(second) / median(bare), unit: TIMES_NODE, atMost: 0.4 },
  ];
}

/** The result is read by a second server, which has never held it in memory. */
function measurePaging(bench: Bench): Promise<Figure[]> {
  const url = bench.publish(manualOf(50_000_000));
  return withServer(bench, async (writer, folder) => {
    const { result_id, total_chars = 0 } = (await writer.fetch({ url }))._result ?? {};
    const measure = async (reader: Server) => {
      const read = (offset: number) => timed(() => reader.call("read_result", { result_id, offset }));
      await read(0);
      const before = await reader.residentMegabytes();
      const [first, last]: [number[], number[]] = [[], []];
      for (let round = 0; round < 10 * ROUNDS; round++) {
        first.push(await read(0));
        last.push(await read(total_chars - 4000));
      }
      const after = await reader.residentMegabytes();
      const ratio = median(last) / median(first);
      const time = { name: "Last page of a 50 MB result", value: ratio, unit: "× the first page", atMost: 2 };
      if (before === undefined || after === undefined) return [time];
      return [time, { name: "Memory added by paging that result", value: after - before, unit: "MB", atMost: 25 }];
    };
    return withServer(bench, measure, folder);
  });
}

async function withServer<Result>(
  { simulator }: Bench,
  use: (server: Server, folder: string) => Promise<Result>,
  sharedFolder?: string,
): Promise<Result> {
  const folder = sharedFolder ?? (await mkdtemp(join(tmpdir(), "search-bench-")));
  const env = { DS_API_KEY: simulator.apiKey, DS_BASE_URL: simulator.url, DS_RESULT_DIR: folder };
  const transport = new StdioClientTransport({ command: process.execPath, args: [SERVER], env });
  const client = new Client({ name: "bench", version: "1" });
  const call: Server["call"] = async (name, input) => {
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
    return result.structuredContent;
  };
  const residentMegabytes = async () => {
    const status = await readFile(`/proc/${transport.pid}/status`, "utf8").catch(() => "");
    const kilobytes = /VmRSS:\s*(\d+)/.exec(status)?.[1];
    return kilobytes === undefined ? undefined : Number(kilobytes) / 1024;
  };
  try {
    await client.connect(transport);
    const fetch: Server["fetch"] = async (input) => fetchOutputSchema.parse(await call("fetch", input));
    return await use({ call, fetch, residentMegabytes }, folder);
  } finally {
    await client.close();
    if (!sharedFolder) await rm(folder, { recursive: true, force: true });
  }
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
