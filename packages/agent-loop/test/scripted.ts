import { expect } from "vitest";
import * as z from "zod";
import { runLoop } from "../src/index.js";

export const TASK = [
  { role: "system", text: "You are a worker." },
  { role: "user", text: "Do the task." },
];

export const call = (name, args) => ({ name, arguments: typeof args === "string" ? args : JSON.stringify(args) });
export const read = (file_path) => call("Read", { file_path });
export const write = (file_path, content = "x") => call("Write", { file_path, content });
export const run = (command) => call("Run", { command });
export const finish = (summary = "done") => call("Finish", { status: "completed", summary });

const path = z.string().min(1);
export const SCHEMAS = {
  Read: z.object({ file_path: path, offset: z.int().min(1).optional(), limit: z.int().min(1).optional() }),
  Grep: z.object({ pattern: z.string(), path: z.string().optional(), include: z.string().optional() }),
  Edit: z.object({
    file_path: path,
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  Write: z.object({ file_path: path, content: z.string() }),
  Move: z.object({ from: path, to: path }),
  Run: z.object({
    command: z.union([z.string(), z.array(z.string())]),
    timeout_seconds: z.number().positive().optional(),
    workdir: z.string().optional(),
  }),
  Finish: z.object({
    status: z.enum(["completed", "partial", "blocked"]),
    summary: z.string(),
    unresolved: z.array(z.string()).optional(),
    analysis: z.object({ findings: z.array(z.string()).optional(), root_cause: z.string().optional() }).optional(),
  }),
};

const editor = (command) => ({ name: "str_replace_editor", when: { command } });
const file_path = ["path"];
const ALIASES = {
  Read: { names: ["read_file"], fields: { file_path } },
  Grep: { fields: { pattern: ["query"], path: ["directory"], include: ["glob"] } },
  Edit: {
    names: [editor("str_replace")],
    fields: { file_path, old_string: ["old_str", "old_text"], new_string: ["new_str", "new_text"] },
  },
  Write: { names: [editor("create")], fields: { file_path, content: ["file_text"] } },
  Run: {
    names: ["bash"],
    convert: (name, value) => (name === "timeoutms" ? { timeout_seconds: value / 1000 } : undefined),
  },
};

export function makeTool(name, execute = async (input) => ({ text: "ok", data: input })) {
  return {
    name,
    description: `${name} something.`,
    inputSchema: SCHEMAS[name],
    readOnly: name === "Read" || name === "Grep",
    aliases: ALIASES[name],
    verbatim: ["content", "old_string", "new_string"],
    describe: (input) => input.file_path ?? input.command ?? "",
    execute,
  };
}

/** The rules that the service enforces, and valid JSON in every call. */
export function expectValidHistory(messages) {
  let open = [];
  for (const message of messages) {
    if (message.role === "tool") {
      expect(message.callId).toBe(open.shift());
      continue;
    }
    expect(open).toEqual([]);
    if (message.role !== "assistant") continue;
    open = message.calls.map(({ id }) => id);
    expect(new Set(open).size).toBe(open.length);
    for (const each of message.calls) expect(JSON.parse(each.arguments)).toBeTypeOf("object");
  }
  expect(open).toEqual([]);
}

/** A step is a list of calls, a text, `{ calls, text, cutOff, usage, failure }`, or a function that gives one. */
export async function play(script, { handlers = {}, ...spec } = {}) {
  const requests = [];
  const executed = [];
  const events = [];
  const model = {
    async complete(request) {
      const turn = requests.push(request);
      const planned = Array.isArray(script) ? script[turn - 1] : script;
      const given = typeof planned === "function" ? await planned(turn, request) : planned;
      if (given === undefined) throw new Error(`The script has no turn ${turn}.`);
      const step = Array.isArray(given) ? { calls: given } : typeof given === "string" ? { text: given } : given;
      const usage = step.usage
        ? [{ model: "m", promptTokens: 0, completionTokens: 0, cacheHitTokens: 0, ...step.usage }]
        : [];
      if (step.failure) return { ok: false, code: step.failure, message: `It failed: ${step.failure}.`, usage };
      const calls = (step.calls ?? []).map((each, index) => ({ id: `c${turn}_${index}`, ...each }));
      const message = { role: "assistant", text: step.text ?? "", reasoning: step.reasoning ?? "", calls };
      return { ok: true, message, cutOff: step.cutOff ?? false, garbledCall: step.garbledCall, usage };
    },
  };
  const tools = ["Read", "Grep", "Edit", "Write", "Move", "Run"].map((name) =>
    makeTool(name, async (input, context) => {
      executed.push({ name, ...input });
      return handlers[name]?.(input, context) ?? { text: "ok" };
    }),
  );
  const messages = spec.messages ?? TASK;
  const outcome = await runLoop({
    model,
    tools,
    finish: makeTool("Finish"),
    onEvent: (event) => events.push(event),
    ...spec,
    messages,
  });

  let replayed = [...messages];
  for (const event of events) {
    if (event.type === "history_appended") replayed = [...replayed, ...event.messages];
    if (event.type === "history_compacted") replayed = [...event.messages];
    if (event.type.startsWith("history_")) expectValidHistory(replayed);
  }
  expect(replayed).toEqual(outcome.messages);
  for (const request of requests) expectValidHistory(request.messages);

  const results = outcome.messages.filter(({ role }) => role === "tool").map(({ text }) => text);
  const notices = requests.map((request) => {
    const last = request.messages.at(-1);
    return last.role === "user" && last.text.startsWith("[Notice]") ? last.text : "";
  });
  const compactions = events.filter(({ type }) => type === "history_compacted");
  return { ...outcome, requests, executed, events, results, notices, compactions };
}

export const untilAborted = (signal, value) =>
  new Promise((resolve) => {
    if (signal.aborted) resolve(value);
    signal.addEventListener("abort", () => resolve(value));
  });
