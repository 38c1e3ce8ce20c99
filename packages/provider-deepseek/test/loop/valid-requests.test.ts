import { runLoop } from "@understudy/agent-loop";
import { CHAT_FAULTS, startSimulator } from "@understudy/deepseek-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { createChatModel, createClient } from "../../src/index.js";
import { providerOptionsSchema } from "../../src/options.js";

// These never answer. The job is cancelled when they begin, so that the test waits on no clock.
const SILENT = ["stall", "no_response", "endless_keep_alives"];
const OUTPUT_TOKENS = 8000;

const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", '"', "\\", "中", "😀", "\ud83d", "\ude00", "\0") });
const longText = fc.tuple(text, fc.nat(300)).map(([piece, times]) => piece.repeat(times));
const size = fc.constantFrom(0, 10, 700, 3000, 20_000);
const file = fc.constantFrom("a", "b", "c", "throw", "fail", "cancel");

const call = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      name: fc.constant("Read"),
      arguments: fc.record({ file_path: file.filter((name) => name !== "cancel"), size }),
    }),
  },
  {
    weight: 4,
    arbitrary: fc.record({
      name: fc.constantFrom("Write", "write_file"),
      arguments: fc.record({ path: file, content: longText }),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      name: fc.constantFrom("Read", "write", "Finish", "no such tool", ""),
      arguments: fc.constantFrom(
        "",
        "null",
        "[]",
        '{"file_path":"a","content":"hal',
        "{file_path: 'a', size: '9',}",
        "\ud83d",
      ),
    }),
  },
  { weight: 1, arbitrary: fc.record({ name: fc.constant("Finish"), arguments: fc.record({ summary: text }) }) },
);
const MARKUP =
  '<｜DSML｜ calls><｜DSML｜ invoke name="Read"><｜DSML｜ parameter name="file_path" string="true">a</｜DSML｜ parameter></｜DSML｜ invoke></｜DSML｜ calls>';
const reasoning = fc.oneof(fc.constant(""), longText);
const step = fc.oneof(
  { weight: 12, arbitrary: fc.record({ text, reasoning, calls: fc.array(call, { minLength: 1, maxLength: 4 }) }) },
  {
    weight: 1,
    arbitrary: fc.record({ reasoning, calls: fc.array(call, { maxLength: 2 }), finishReason: fc.constant("length") }),
  },
  {
    weight: 2,
    arbitrary: fc.record({ reasoning, text: fc.oneof(text, fc.constantFrom(MARKUP, MARKUP.slice(0, 60))) }),
  },
  { weight: 3, arbitrary: fc.record({ fault: fc.constantFrom(...CHAT_FAULTS) }) },
);
const budgets = fc.record({
  max_turns: fc.integer({ min: 1, max: 16 }),
  max_tool_calls: fc.integer({ min: 1, max: 40 }),
  max_context_tokens: fc.integer({ min: 1000, max: 8000 }),
  compaction_threshold_ratio: fc.constantFrom(0.3, 0.7, 1),
  max_cost_usd: fc.constantFrom(0.001, 1, 1),
});
const scenario = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 30, size: "max" }),
  jobs: fc.array(fc.record({ task: text, budgets, objects: fc.boolean() }), { minLength: 2, maxLength: 3 }),
  effort: fc.constantFrom(undefined, "none", "max"),
  windowTokens: fc.constantFrom(2500, 100_000),
});

function makeTools(cancel) {
  const tool = (name, shape, readOnly) => ({
    name,
    description: name,
    inputSchema: z.object(shape),
    readOnly,
    describe: (input) => `${name} ${input.file_path}`,
    async execute(input) {
      if (input.file_path === "throw") throw new Error("broken \ud83d");
      if (input.file_path === "cancel") cancel();
      const error = input.file_path === "fail" ? "failed" : undefined;
      return { text: "x😀".repeat(input.size ?? 1).slice(0, input.size), data: input, error };
    },
  });
  return {
    tools: [
      tool("Read", { file_path: z.string(), size: z.int().optional() }, true),
      tool("Write", { file_path: z.string(), content: z.string() }, false),
    ],
    finish: tool("Finish", { summary: z.string() }, true),
  };
}

async function playScenario({ steps, jobs, effort, windowTokens }, seen) {
  let controller;
  let played = 0;
  const simulator = await startSimulator({
    contextTokens: windowTokens + OUTPUT_TOKENS,
    script() {
      const next = steps[played++ % steps.length];
      if (SILENT.includes(next.fault)) controller.abort();
      return next;
    },
  });
  const client = createClient({ baseUrl: simulator.url, apiKey: simulator.apiKey, env: {} });
  const provider = providerOptionsSchema.parse({
    retry_base_delay: 0,
    retry_max_delay: 0,
    max_output_tokens: OUTPUT_TOKENS,
  });
  const model = createChatModel(client, { model: "deepseek-flash", effort, provider });
  try {
    let history = [{ role: "system", text: "You are a worker." }];
    for (const { task, budgets, objects } of jobs) {
      controller = new AbortController();
      const events = [];
      const { stop, messages } = await runLoop({
        model,
        ...makeTools(() => controller.abort()),
        messages: [...history, { role: "user", text: `Task: ${task}` }],
        budgets,
        signal: controller.signal,
        review: async () => (objects ? "The check failed." : undefined),
        onEvent: (event) => events.push(event),
      });
      // As a job record would keep it.
      history = JSON.parse(JSON.stringify(messages));

      const work = events.filter(({ type, name }) => type === "tool_started" && name !== "Finish");
      expect(work.length).toBeLessThanOrEqual(budgets.max_tool_calls);
      expect(events.filter(({ type }) => type === "turn_started").length).toBeLessThanOrEqual(budgets.max_turns);
      for (const label of [stop.budget ?? stop.kind, ...events.map(({ type }) => type)]) seen.add(label);
    }
    return simulator.requests;
  } finally {
    await client.close();
    await simulator.close();
  }
}

test("no request is ever invalid, whatever the model, the faults and the budgets do", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(scenario, async (given) => {
    const rejections = (await playScenario(given, seen)).filter(({ status, fault }) => status >= 400 && !fault);
    // The window is unknown to the loop until the service names it.
    const invalid = rejections.filter(({ error }) => !error.includes("maximum context length"));
    if (invalid.length < rejections.length) seen.add("overflow");
    expect(invalid.map(({ error }) => error)).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });

  const stops = ["concluded", "cancelled", "failed", "repeating"];
  const limits = ["max_turns", "max_tool_calls", "max_cost_usd", "max_context_tokens"];
  expect([...seen]).toEqual(expect.arrayContaining([...stops, ...limits, "history_compacted", "overflow"]));
});
