import { addsOmissionMarker } from "@understudy/base";
import { expect, test } from "vitest";
import { finish, play, read, TASK, write } from "../scripted.js";

const reads = (chars) => ({ Read: ({ file_path }) => ({ text: `${file_path} begins\n`.padEnd(chars, "x") }) });
const LONG = { max_turns: 200, max_tool_calls: 900, max_context_tokens: 96_000 };
const readFor =
  (turns, step = {}) =>
  (turn) =>
    turn > turns ? [finish()] : { calls: [read(`f${turn}`)], ...step };
const size = ({ messages, tools }) => JSON.stringify([messages, tools]).length;

test("history only grows at its end, apart from rare and deep passes", async () => {
  const { requests, compactions, stop } = await play(readFor(100, { reasoning: "r".repeat(1500) }), {
    budgets: LONG,
    handlers: reads(5000),
  });
  const rewrites = requests.slice(1).flatMap((request, index) => {
    const before = requests[index];
    return before.messages.every((message, at) => message === request.messages[at])
      ? []
      : [size(request) / size(before)];
  });
  expect(stop.kind).toBe("concluded");
  expect(rewrites).toHaveLength(compactions.length);
  expect(rewrites).toHaveLength(4);
  expect(Math.max(...rewrites)).toBeLessThan(0.5);
});

test("recent turns stay whole, older results are masked, and the oldest turns become a ledger", async () => {
  const spec = { budgets: { ...LONG, max_context_tokens: 20_000 }, handlers: reads(2000) };
  const script = readFor(60, { reasoning: "r".repeat(1000) });
  const { compactions } = await play(script, spec);
  const { messages } = compactions.at(-1);
  const results = messages.filter(({ role }) => role === "tool");
  expect(messages.slice(0, 2)).toEqual(TASK);
  expect(messages[2].text).toMatch(/^\[Ledger\].*\n- Read f1 => f1 begins x+…\n- Read f2 /);
  expect(messages.filter(({ text }) => text.startsWith("[Ledger]"))).toHaveLength(1);
  expect(results[0].text).toMatch(/^f\d+ begins x+… \[… 1900 characters omitted …\]$/);
  expect(addsOmissionMarker("", results[0].text)).toBe(true);
  expect(results.slice(-2).map(({ text }) => text.length)).toEqual([2000, 2000]);
  expect((await play(script, spec)).compactions).toEqual(compactions);
});

test("the ledger is bounded however long the job", async () => {
  const { messages, stop } = await play(readFor(150), {
    budgets: { ...LONG, max_context_tokens: 4000 },
    handlers: reads(2000),
  });
  expect(stop.kind).toBe("concluded");
  expect(messages[2].text).toContain("(more, before these)");
  expect(messages[2].text.length).toBeLessThan(800);
});

test("old arguments stay whole or go with their turn", async () => {
  const content = "c".repeat(5000);
  const { requests, compactions } = await play((turn) => (turn > 20 ? [finish()] : [write(`f${turn}`, content)]), {
    budgets: { max_context_tokens: 12_000 },
  });
  const sent = requests.flatMap(({ messages }) => messages.flatMap(({ calls = [] }) => calls));
  expect(compactions.length).toBeGreaterThan(0);
  expect(new Set(sent.map((each) => JSON.parse(each.arguments).content))).toEqual(new Set([content]));
});

test("a resumed history keeps the system prompt, the first task and the latest task", async () => {
  const spec = { budgets: { ...LONG, max_context_tokens: 4000 }, handlers: reads(2000) };
  let messages = TASK;
  for (const text of ["Second task.", "Third task.", undefined]) {
    ({ messages } = await play(readFor(30), { ...spec, messages }));
    if (text) messages = [...messages, { role: "user", text }];
  }
  expect(messages.slice(0, 3)).toEqual([...TASK, { role: "user", text: "Third task." }]);
  expect(messages.filter(({ text }) => text.startsWith("[Ledger]"))).toHaveLength(1);
});

test("one turn larger than the context has its results cut to fit", async () => {
  const { stop, requests } = await play([["a", "b", "c"].map(read), [finish()]], {
    budgets: { max_context_tokens: 5000 },
    handlers: reads(20_000),
  });
  const results = requests[1].messages.filter(({ role }) => role === "tool");
  expect(stop.kind).toBe("concluded");
  expect(results.map(({ text }) => text.length > 2000 && text.length < 5000)).toEqual([true, true, true]);
});

test("a write larger than the context leaves its ledger line", async () => {
  const { requests } = await play([[write("big", "c".repeat(50_000))], [finish()]], {
    budgets: { max_context_tokens: 2000 },
  });
  expect(requests[1].messages.slice(2)).toEqual([{ role: "user", text: expect.stringContaining("- Write big => ok") }]);
});

test("a task that leaves little room does not cause a pass on every turn", async () => {
  const messages = [TASK[0], { role: "user", text: "t".repeat(24_000) }];
  const { stop, compactions } = await play(readFor(20), {
    messages,
    budgets: { ...LONG, max_context_tokens: 10_000 },
    handlers: reads(600),
  });
  expect(stop.kind).toBe("concluded");
  expect(compactions.length).toBeLessThanOrEqual(2);
});

test("a task that cannot fit is a budget stop before any call", async () => {
  const messages = [TASK[0], { role: "user", text: "t".repeat(10_000) }];
  const { stop, requests } = await play([], { messages, budgets: { max_context_tokens: 2000 } });
  expect([stop.budget, requests]).toEqual(["max_context_tokens", []]);
});

test("reported usage corrects the estimate", async () => {
  const playAt = (tokensPerChar) =>
    play(
      (turn, request) => ({
        calls: turn > 10 ? [finish()] : [read(`f${turn}`)],
        usage: { promptTokens: size(request) * tokensPerChar },
      }),
      {
        budgets: { max_context_tokens: 20_000 },
        handlers: reads(3000),
      },
    );
  expect((await playAt(0.3)).compactions).toEqual([]);
  const dense = await playAt(0.9);
  expect(Math.max(...dense.requests.map(size)) * 0.9).toBeLessThan(20_000);
});

test("an overflow is answered by a deeper pass, and the window is remembered", async () => {
  let turn = 0;
  let overflows = 0;
  const { stop } = await play(
    (_attempt, request) => {
      if (size(request) <= 40_000) return readFor(40)(++turn);
      overflows++;
      return { failure: "context_overflow" };
    },
    { budgets: LONG, handlers: reads(3000) },
  );
  expect([stop.kind, overflows]).toEqual(["concluded", 1]);
});

test("a history far past the window is compacted again and again within one turn", async () => {
  const { messages } = await play(readFor(40), { budgets: LONG, handlers: reads(3000) });
  const { stop, requests } = await play(
    (_attempt, request) => (size(request) > 6000 ? { failure: "context_overflow" } : "Done."),
    { messages: [...messages, { role: "user", text: "Go on." }], finish: undefined },
  );
  expect(stop.kind).toBe("concluded");
  expect(requests.length).toBeGreaterThan(2);
});

test("an overflow that outlasts all compaction is a budget stop, in the model's words", async () => {
  const overflow = { failure: "context_overflow" };
  const { stop } = await play((turn) => (turn < 3 ? [read(`f${turn}`)] : overflow), { handlers: reads(3000) });
  expect(stop).toMatchObject({ budget: "max_context_tokens", message: expect.stringContaining("It failed") });
});
