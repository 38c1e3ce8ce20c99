import { getEventListeners } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { finish, play, read, run, untilAborted } from "../scripted.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const OUT_OF_TIME = { kind: "budget", budget: "max_wall_seconds", refusedWork: true };

async function playFor(seconds, script, spec) {
  const playing = play(script, { budgets: { max_wall_seconds: 100 }, ...spec });
  await vi.advanceTimersByTimeAsync(seconds * 1000);
  const played = await playing;
  expect(vi.getTimerCount()).toBe(0);
  return played;
}

test("the wall limit interrupts a stream, whose usage still counts", async () => {
  const { stop, events } = await playFor(100, (_turn, { signal }) =>
    untilAborted(signal, { failure: "aborted", usage: {} }),
  );
  expect(stop).toMatchObject(OUT_OF_TIME);
  expect(events.at(-1).type).toBe("billed");
});

test("the wall limit interrupts a command", async () => {
  const handlers = { Run: (_input, { signal }) => untilAborted(signal, { text: "killed" }) };
  const { stop, results } = await playFor(100, [[run("sleep")]], { handlers });
  expect(stop).toMatchObject(OUT_OF_TIME);
  expect(results).toEqual(["killed"]);
});

test("the wall limit interrupts a review, and the conclusion is kept", async () => {
  const review = (_conclusion, signal) => untilAborted(signal).then(() => signal.throwIfAborted());
  const { stop, conclusion } = await playFor(100, [[finish()]], { review });
  expect(stop).toMatchObject(OUT_OF_TIME);
  expect(conclusion.kind).toBe("report");
});

test("a tool that ignores the signal is left behind", async () => {
  const { stop, results } = await playFor(105, [[run("hang")]], { handlers: { Run: () => new Promise(() => {}) } });
  expect(stop).toMatchObject(OUT_OF_TIME);
  expect(results[0]).toContain("effect is unknown");
});

test("a slow model is warned, and gets its closing turn in time", async () => {
  const { stop, notices, conclusion } = await playFor(100, async (turn, { messages }) => {
    await new Promise((resolve) => setTimeout(resolve, 12_000));
    return messages.at(-1).text.includes("last turn on this task") ? [finish()] : [read(`f${turn}`)];
  });
  expect(notices[6]).toContain("Left: 28 seconds");
  expect(stop).toMatchObject({ ...OUT_OF_TIME, refusedWork: false });
  expect(conclusion.kind).toBe("report");
});

test("a signal that is already aborted pays for nothing", async () => {
  const { stop, requests } = await playFor(0, [], { signal: AbortSignal.abort() });
  expect([stop, requests]).toEqual([{ kind: "cancelled" }, []]);
});

test("the caller's signal is left as it was found", async () => {
  const { signal } = new AbortController();
  await playFor(0, [[finish()]], { signal });
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("a command is stopped early enough for the model to report", async () => {
  const handlers = { Run: (_input, { signal }) => untilAborted(signal, { text: "killed", error: "cancelled" }) };
  const slowly = (step) => () => new Promise((resolve) => setTimeout(resolve, 5000, step));
  const script = [slowly([run("sleep"), read("a")]), slowly([finish()])];
  const { stop, results, conclusion } = await playFor(100, script, { handlers });
  expect(results.slice(0, 2)).toEqual(["killed\n[The job is nearly out of time.]", "ok"]);
  expect(stop).toMatchObject(OUT_OF_TIME);
  expect(conclusion.kind).toBe("report");
});

test("the time that commands take counts towards the warning", async () => {
  const handlers = { Run: () => new Promise((resolve) => setTimeout(resolve, 35_000, { text: "ok" })) };
  const { notices } = await playFor(100, [[run("test")], [finish()]], { handlers });
  expect(notices[1]).toContain("Left: 65 seconds");
});
