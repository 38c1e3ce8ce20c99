import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { ReplyReader } from "../../src/chat/reply-reader.js";
import { chat, chunk, connect, DONE, frames, listen } from "../fixtures.js";

function read(pieces) {
  const reader = new ReplyReader();
  for (const piece of pieces) reader.write(piece);
  reader.end();
  const { draft, garbled } = reader;
  return { ...draft.message(), finishReason: draft.finishReason, usage: draft.usage, garbled };
}

function expectSameAtEverySplit(body, expected) {
  const bytes = Buffer.from(body);
  const whole = read([bytes]);
  expect(whole).toMatchObject({ ...expected, garbled: false });
  expect(read([...bytes].map((byte) => Buffer.of(byte)))).toEqual(whole);
  const json = JSON.stringify(whole);
  const differs = (at) => JSON.stringify(read([bytes.subarray(0, at), bytes.subarray(at)])) !== json;
  expect([...bytes.keys()].filter(differs)).toEqual([]);
}

test("characters survive a split at any byte, and a pair survives a split between chunks", () => {
  const chunks = ["Привет 世界 😀", "\ud83d", "\ude00"].map((content) => chunk({ content }));
  const body = `: keep-alive\n\n${frames(...chunks, chunk({}, "stop"))}${DONE}`.replaceAll("\n", "\r\n");
  expectSameAtEverySplit(body, { text: "Привет 世界 😀😀", finishReason: "stop" });
});

const folder = process.env.UNDERSTUDY_RECORDINGS_DIR;

function repliesIn(file) {
  return parseAllDocuments(readFileSync(join(folder, file), "utf8"))
    .map((document) => document.toJS())
    .flatMap(
      ({ http_interactions, then }) =>
        http_interactions?.map(({ response }) => ({ status: response.status.code, body: response.body.string })) ??
        then,
    );
}

/** The same reply, read naively from the whole body. */
function expectedFrom(body) {
  const lines = body.startsWith("data:") ? body.match(/(?<=^data: )\{.*/gm) : [body];
  const chunks = lines.map((line) => JSON.parse(line));
  const deltas = chunks.map(({ choices: [choice] }) => choice.delta ?? choice.message);
  const calls = [];
  for (const { index, id, function: piece } of deltas.flatMap((delta) => delta.tool_calls ?? [])) {
    calls[index] ??= { id, name: piece.name, arguments: "" };
    calls[index].arguments += piece.arguments;
  }
  const reasoning = deltas.map((delta) => delta.reasoning_content).join("");
  const { usage, choices } = chunks.at(-1);
  const text = deltas.map((delta) => delta.content).join("");
  return { text, calls, usage, finishReason: choices[0].finish_reason, ...(reasoning && { reasoning }) };
}

describe.skipIf(!folder)("recordings of the real service", () => {
  const files = folder ? readdirSync(folder).filter((file) => /^(stream|json)-/.test(file)) : [];

  test.each(files)("%s reads the same when split at any byte", (file) => {
    const replies = repliesIn(file);
    expect(replies.length).toBeGreaterThan(0);
    for (const { body } of replies) expectSameAtEverySplit(body, expectedFrom(body));
  });

  test.each([
    ["error-400-context-overflow.yml", { ok: false, code: "context_overflow" }],
    ["error-400-tool-choice-in-thinking.yaml", { ok: false, code: "invalid_request" }],
    ["stream-length-truncated-tool-call.yaml", { ok: true, cutOff: true }],
    ["stream-thinking-parallel-tools.yaml", { ok: true, cutOff: false, usage: [{ costUsd: expect.any(Number) }] }],
  ])("%s gives the right outcome over HTTP", async (file, outcome) => {
    const [{ status, body }] = repliesIn(file);
    const { url } = await listen((_, response) => response.writeHead(status).end(body));
    expect(await chat(connect(url))()).toMatchObject(outcome);
  });
});
