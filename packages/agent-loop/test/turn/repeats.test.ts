import { expect, test } from "vitest";
import { call, finish, play, read, run, write } from "../scripted.js";

const told = (request) => request.messages.at(-1).text.includes("last turn on this task");

test("the third repeat gets a reminder, and the eighth turn ends the job", async () => {
  const { stop, notices, requests, executed } = await play(() => [read("a")]);
  expect(stop.kind).toBe("repeating");
  expect(requests).toHaveLength(8);
  expect(executed).toHaveLength(7);
  expect(notices.findIndex((text) => text.includes("repeating"))).toBe(4);
});

test("a cycle is stopped as repeating, even when the model then concludes", async () => {
  const { stop, conclusion } = await play((turn, request) =>
    told(request) ? [finish()] : [read(turn % 2 ? "a" : "b")],
  );
  expect(stop.kind).toBe("repeating");
  expect(conclusion.kind).toBe("report");
});

test("key order, run times and narration do not hide a repeat", async () => {
  let runs = 0;
  const forms = ['{"command":"t","workdir":"."}', '{"workdir":".", "command":"t"}'];
  const { stop } = await play((turn) => (turn % 2 ? `Attempt ${turn}.` : [call("Run", forms[runs % 2])]), {
    handlers: { Run: () => ({ text: `1 failed in 0.${++runs}s\nStart at 10:00:0${runs}` }) },
  });
  expect(stop.kind).toBe("repeating");
  expect(runs).toBe(7);
});

test("endless garbled calls end the job", async () => {
  const { stop, conclusion, requests } = await play(() => ({ garbledCall: true }));
  expect([stop.kind, conclusion, requests.length]).toEqual(["repeating", undefined, 8]);
});

test("a new edit before the same test is progress", async () => {
  const { stop, notices } = await play(
    (turn) => (turn > 20 ? [finish()] : [turn % 2 ? write("a", `v${turn}`) : run("test")]),
    {
      budgets: { max_turns: 100 },
    },
  );
  expect(stop.kind).toBe("concluded");
  expect(notices.join("")).toBe("");
});

test("the same call with new results is progress", async () => {
  let left = 12;
  const { stop } = await play(() => (left > 0 ? [run("step")] : [finish()]), {
    handlers: { Run: () => ({ text: `${--left} left` }) },
  });
  expect(stop.kind).toBe("concluded");
});

test("a model that heeds the reminder concludes as usual", async () => {
  const { stop } = await play((turn) => (turn < 5 ? [read("a")] : [finish()]));
  expect(stop.kind).toBe("concluded");
});

test("reading again what compaction removed is excused, but only once", async () => {
  const spec = {
    budgets: { max_turns: 200, max_tool_calls: 200, max_context_tokens: 5000 },
    handlers: { Read: () => ({ text: "x".repeat(3000) }) },
  };
  const twice = await play((turn) => (turn > 20 ? [finish()] : [read(`f${turn % 10}`)]), spec);
  expect(twice.stop.kind).toBe("concluded");
  const forever = await play((turn) => [read(`f${turn % 10}`)], spec);
  expect(forever.stop.kind).toBe("repeating");
});
