import { type LoopSpec, type Model, runLoop, type Tool, type Usage } from "@understudy/agent-loop";
import { type Step, startSimulator } from "@understudy/deepseek-sim";
import { createChatModel, createClient } from "@understudy/provider-deepseek";
import { DEFAULT_MODEL, pricesSchema } from "@understudy/provider-deepseek/options";
import * as z from "zod";
import type { Figure } from "../harness/figure.js";

// At the simulator's four bytes a token: a 3,000-token opening, then 500 of output and 1,500 of result a turn.
const OPENING_CHARS = 12_000;
const REASONING_CHARS = 2000;
const RESULT_CHARS = 6000;
const CACHE_STEP_TOKENS = 128;
const BASELINE_RESULTS = 10;

const filler = (label: string, length: number): string => "".padEnd(length, `${label} `);

const read: Tool<{ file_path: string }> = {
  name: "Read",
  description: "Reads a file.",
  inputSchema: z.object({ file_path: z.string() }),
  readOnly: true,
  describe: ({ file_path }) => file_path,
  execute: async ({ file_path }) => ({ text: filler(`a line of ${file_path}`, RESULT_CHARS) }),
};

/** The usual alternative: on every turn, all results but the latest ten give way to a stub. */
function withRollingMask(model: Model): Model {
  return {
    complete(request) {
      const results = request.messages.filter(({ role }) => role === "tool");
      const masked = new Set(results.slice(0, -BASELINE_RESULTS));
      const messages = request.messages.map((each) => (masked.has(each) ? { ...each, text: "(omitted)" } : each));
      return model.complete({ ...request, messages });
    },
  };
}

async function runJob(turns: number, budgets: LoopSpec<never>["budgets"] = {}, wrap = (model: Model) => model) {
  const reads = Array.from({ length: turns - 1 }, (_, turn): Step => {
    const calls = [{ name: read.name, arguments: { file_path: `src/file-${turn}.ts` } }];
    return { reasoning: filler(`thought ${turn}`, REASONING_CHARS), calls };
  });
  const simulator = await startSimulator({ script: [...reads, { text: "Done." }], keepBodies: false });
  const client = createClient({ baseUrl: simulator.url, apiKey: simulator.apiKey, env: {} });
  const usage: Usage[] = [];
  let compactions = 0;
  try {
    // Without peak hours, two jobs cannot fall on different sides of a price change.
    const prices = pricesSchema.parse({ peak_hours_utc: [] });
    const { stop, conclusion } = await runLoop({
      model: wrap(createChatModel(client, { model: DEFAULT_MODEL, prices })),
      tools: [read],
      messages: [
        { role: "system", text: filler("rule", OPENING_CHARS / 2) },
        { role: "user", text: filler("task", OPENING_CHARS / 2) },
      ],
      budgets: { max_turns: turns, max_tool_calls: turns, max_cost_usd: 100, ...budgets },
      onEvent(event) {
        if (event.type === "billed") usage.push(event.usage);
        if (event.type === "history_compacted") compactions++;
      },
    });
    if (!conclusion || usage.length !== turns) throw new Error(`The job ended early: ${JSON.stringify(stop)}`);
    const costUsd = usage.reduce((sum, { costUsd = Number.NaN }) => sum + costUsd, 0);
    return { usage, compactions, costUsd };
  } finally {
    await client.close();
    await simulator.close();
  }
}

/** The most tokens that any turn paid for as a miss although the turn before had sent them. */
function mostRebilled(usage: readonly Usage[]): number {
  return Math.max(0, ...usage.map((turn, index) => (usage[index - 1]?.promptTokens ?? 0) - turn.cacheHitTokens));
}

export async function measureCache(): Promise<Figure[]> {
  const short = await runJob(24);
  const long = await runJob(100);
  const baseline = await runJob(100, { max_context_tokens: 1_000_000 }, withRollingMask);
  if (short.compactions > 0 || baseline.compactions > 0 || long.compactions === 0) {
    throw new Error("Of the three jobs, exactly the long one must compact, or the figures mean something else.");
  }
  return [
    // The cache stores whole steps, so less than one step of old tokens always misses.
    {
      name: "24 turns: most old tokens missed in one turn",
      value: mostRebilled(short.usage),
      unit: "tokens",
      atMost: CACHE_STEP_TOKENS - 1,
    },
    { name: "100 turns: cost against a rolling mask", value: long.costUsd / baseline.costUsd, unit: "×", atMost: 0.5 },
    { name: "100 turns: cost", value: long.costUsd, unit: "USD" },
    { name: "100 turns: cost with a rolling mask", value: baseline.costUsd, unit: "USD" },
    { name: "100 turns: compactions", value: long.compactions, unit: "passes" },
  ];
}
