import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { call, finish, play, read, run, untilAborted, write } from "../scripted.js";

test("neighbouring reads run together, and everything else in order", async () => {
  const log = [];
  const slow = async ({ file_path }) => {
    log.push(`+${file_path}`);
    await setImmediate();
    log.push(`-${file_path}`);
    return { text: file_path };
  };
  const { results } = await play([[read("a"), read("b"), write("c"), write("d"), read("e")], [finish()]], {
    handlers: { Read: slow, Write: slow },
  });
  expect(log.join(" ")).toBe("+a +b -a -b +c -c +d -d +e -e");
  expect(results.slice(0, 5)).toEqual(["a", "b", "c", "d", "e"]);
});

test("a finishing call runs last wherever it stands", async () => {
  const { events, stop } = await play([[finish(), write("a")]]);
  expect(events.filter(({ type }) => type === "tool_started").map(({ name }) => name)).toEqual(["Write", "Finish"]);
  expect(stop).toEqual({ kind: "concluded" });
});

test.each([
  ["a failed command", run("test")],
  ["a refused write", write("a")],
  ["a malformed write", call("Write", {})],
  ["an unknown tool", call("Patch", {})],
])("a finishing call is not accepted beside %s", async (_label, failing) => {
  const { results, conclusion } = await play([[failing, finish("early")], [finish("informed")]], {
    handlers: {
      Run: () => ({ text: "Exit code 1", unsuccessful: true }),
      Write: () => ({ text: "Refused", error: "scope" }),
    },
  });
  expect(results[1]).toMatch(/^Not accepted/);
  expect(conclusion.report.summary).toBe("informed");
});

test("what `data` holds does not hold up a finishing call", async () => {
  const { stop } = await play([[run("test"), finish()]], {
    handlers: { Run: () => ({ text: "ok", data: { exitCode: 1 } }) },
  });
  expect(stop.kind).toBe("concluded");
});

test("a failed read does not hold up a finishing call, and the last of two wins", async () => {
  const { conclusion } = await play([[read("a"), finish("first"), finish("second")]], {
    handlers: { Read: () => ({ text: "No such file", error: "not_found" }) },
  });
  expect(conclusion.report.summary).toBe("second");
});

test("a tool that throws is an error result, and an empty result is spelt out", async () => {
  const { results, events } = await play([[write("a"), read("a")], [finish()]], {
    handlers: { Write: () => Promise.reject(new Error("boom")), Read: () => ({ text: "" }) },
  });
  expect(results.slice(0, 2)).toEqual(["Write failed: boom", "(no output)"]);
  expect(events.find(({ type }) => type === "tool_finished")).toMatchObject({
    callId: "c1_0",
    name: "Write",
    subject: "a",
    input: { file_path: "a" },
    result: { error: "tool_crashed" },
  });
});

test("a cancel in the middle of a batch answers every call and runs no more", async () => {
  const controller = new AbortController();
  const { stop, executed, results, conclusion } = await play([[write("a"), run("x"), write("b"), finish()]], {
    signal: controller.signal,
    handlers: {
      Run: (_input, { signal }) => {
        controller.abort();
        return untilAborted(signal, { text: "killed" });
      },
    },
  });
  expect(stop).toEqual({ kind: "cancelled" });
  expect(conclusion).toBeUndefined();
  expect(executed.map(({ name }) => name)).toEqual(["Write", "Run"]);
  expect(results).toEqual(["ok", "killed", "Not run: the job was stopped.", "Not run: the job was stopped."]);
});
