import { expect, test } from "vitest";
import { finish, play, read, write } from "../scripted.js";

const busy = (turn) => [read(`f${turn}`)];

test.each([1, 2, 3, 24])("max_turns %i is hard, and its last turn runs no work", async (max_turns) => {
  const { stop, requests, executed, notices } = await play(busy, { budgets: { max_turns } });
  expect(stop).toMatchObject({ kind: "budget", budget: "max_turns", refusedWork: true });
  expect(requests).toHaveLength(max_turns);
  expect(executed).toHaveLength(max_turns - 1);
  expect(notices.at(-1)).toMatch(/last turn.*call Finish/);
  expect(requests.at(-1).tools).toEqual(requests[0].tools);
});

test("one warning comes before the last turn", async () => {
  const { notices } = await play(busy, { budgets: { max_turns: 24 } });
  expect(notices.flatMap((text, index) => (text ? [index + 1] : []))).toEqual([19, 24]);
  expect(notices[18]).toContain("Left: 6 turns");
});

test("a job that fits two turns works unwarned and loses nothing", async () => {
  const { stop, conclusion, executed, notices } = await play([[write("a")], [finish()]], { budgets: { max_turns: 2 } });
  expect(notices[0]).toBe("");
  expect(executed).toHaveLength(1);
  expect(stop).toMatchObject({ kind: "budget", refusedWork: false });
  expect(conclusion.report.summary).toBe("done");
});

test("a report beside refused work is kept, and says so", async () => {
  const { stop, conclusion, executed } = await play([[write("a"), finish()]], { budgets: { max_turns: 1 } });
  expect([stop.refusedWork, conclusion.kind, executed]).toEqual([true, "report", []]);
});

test("a second text on the last turn is a conclusion like any other", async () => {
  expect((await play(["Looking.", "It is in a.ts."], { budgets: { max_turns: 2 } })).stop.refusedWork).toBe(false);
});

test("a first text on the last turn is kept, but does not count as finished work", async () => {
  const { conclusion, stop } = await play([busy, "Half of it is done."], { budgets: { max_turns: 2 } });
  expect(conclusion).toEqual({ kind: "text", text: "Half of it is done." });
  expect(stop.refusedWork).toBe(true);
});

test("max_tool_calls cuts a batch, and the refusal is remembered", async () => {
  const { stop, executed, results, conclusion } = await play(
    [[read("a"), read("b"), read("c"), finish("early")], [finish()]],
    {
      budgets: { max_tool_calls: 2 },
    },
  );
  expect(executed).toHaveLength(2);
  expect(results[2]).toContain("used all its tool calls");
  expect(stop).toMatchObject({ budget: "max_tool_calls", refusedWork: true });
  expect(conclusion.report.summary).toBe("done");
});

test("the finishing tool does not count as a call", async () => {
  const budgets = { max_tool_calls: 1 };
  expect((await play([[write("a"), finish()]], { budgets })).stop).toEqual({ kind: "concluded" });
  expect((await play([[write("a")], [finish()]], { budgets })).stop).toMatchObject({ refusedWork: false });
});

test("calls are warned of as they run out", async () => {
  const { notices } = await play(busy, { budgets: { max_tool_calls: 8 } });
  expect(notices[6]).toContain("Left: 2 tool calls");
});

test("the closing turn comes while the money still covers it", async () => {
  const { stop, requests, notices } = await play((turn) => ({ calls: busy(turn), usage: { costUsd: 0.1 } }));
  expect(stop.budget).toBe("max_cost_usd");
  expect(requests).toHaveLength(10);
  expect(notices[8]).toContain("20% of the cost limit");
  expect(notices[9]).toContain("last turn");
});

test("no call is paid for once the money is gone", async () => {
  const { stop, requests, messages } = await play([{ calls: busy(1), usage: { costUsd: 1 } }]);
  expect([stop.budget, requests.length, messages.at(-1).role]).toEqual(["max_cost_usd", 1, "tool"]);
});

test("a dear opening turn does not cut short a job that fits", async () => {
  const { stop } = await play((turn) => ({
    calls: turn < 6 ? busy(turn) : [finish()],
    usage: { costUsd: turn > 1 ? 0.01 : 0.45 },
  }));
  expect(stop.kind).toBe("concluded");
});

test("a long job is warned twice", async () => {
  const { notices } = await play(busy);
  expect(notices.filter(Boolean).map((text) => /\d+ turns|last turn on/.exec(text)[0])).toEqual([
    "25 turns",
    "5 turns",
    "last turn on",
  ]);
});

test("a model that makes many calls a turn is warned while another such turn still fits", async () => {
  const many = (turn) => [1, 2, 3, 4].map((n) => read(`f${turn}_${n}`));
  const { notices } = await play(many, { budgets: { max_tool_calls: 12 } });
  expect(notices[2]).toContain("Left: 4 tool calls");
});
