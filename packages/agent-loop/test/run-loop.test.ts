import { expect, test, vi } from "vitest";
import { call, finish, makeTool, play, read, TASK } from "./scripted.js";

test("a job is told in events, without the messages that were passed in", async () => {
  const { stop, conclusion, events } = await play([{ calls: [read("a")], usage: {} }, [finish()]]);
  expect(stop).toEqual({ kind: "concluded" });
  expect(conclusion).toEqual({ kind: "report", report: { status: "completed", summary: "done" } });
  const turn = ["tool_started", "tool_finished", "history_appended"];
  expect(events.map(({ type }) => type)).toEqual(["turn_started", "billed", ...turn, "turn_started", ...turn]);
  expect(TASK).toHaveLength(2);
});

test("text gets one reminder, and a second text is the conclusion", async () => {
  const { conclusion, notices } = await play(["I will look.", "It is in a.ts."]);
  expect(notices[1]).toContain("call Finish");
  expect(conclusion).toEqual({ kind: "text", text: "It is in a.ts." });
});

test("narration between pieces of work is not a conclusion", async () => {
  const { conclusion } = await play(["I will look.", [read("a")], "Now the edit.", [finish()]]);
  expect(conclusion.kind).toBe("report");
});

test("an invalid finishing call can be corrected", async () => {
  const { results, stop } = await play([[call("Finish", { status: "failed", summary: "s" })], [finish()]]);
  expect(results[0]).toContain("status:");
  expect(stop.kind).toBe("concluded");
});

test("a review can send the model back to work", async () => {
  const review = async ({ report }) => (report.summary === "first" ? "The tests fail." : undefined);
  const { requests, conclusion, stop } = await play([[finish("first")], [read("a")], [finish("second")]], { review });
  expect(requests[1].messages.at(-1)).toEqual({ role: "user", text: "The tests fail." });
  expect([stop.kind, conclusion.report.summary]).toEqual(["concluded", "second"]);
});

test("there is no review when no working turn is left", async () => {
  const review = vi.fn(async () => "Try again.");
  const { stop } = await play([[finish()]], { review, budgets: { max_turns: 2 } });
  expect(stop.kind).toBe("concluded");
  expect(review).not.toHaveBeenCalled();
});

test("a model failure ends the job with its code, its usage and the latest conclusion", async () => {
  const { stop, conclusion, events } = await play([[finish()], { failure: "no_balance", usage: {} }], {
    review: async () => "More.",
  });
  expect(stop).toEqual({ kind: "failed", code: "no_balance", message: "It failed: no_balance." });
  expect([conclusion.kind, events.at(-1).type]).toEqual(["report", "billed"]);
});

test("a notice that was never answered stays out of the history", async () => {
  const { notices, messages } = await play([[read("a")], { failure: "down" }], { budgets: { max_turns: 2 } });
  expect(notices[1]).toContain("last turn");
  expect(messages.at(-1).role).toBe("tool");
});

test("a caller's mistakes are thrown before any call", async () => {
  await expect(play([], { budgets: { max_turns: 0 } })).rejects.toThrow("max_turns");
  await expect(play([], { tools: [makeTool("Finish")] })).rejects.toThrow("name of its own");
});
