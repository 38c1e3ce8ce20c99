import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { limitMessages, MAX_MESSAGE_BYTES } from "../src/message-limit.js";

const params = { id: 99, arguments: { text: "x".repeat(MAX_MESSAGE_BYTES) } };

test.each([1000, 65_536, 2 * MAX_MESSAGE_BYTES])(
  "drops long lines and finds their ids, in chunks of %i",
  async (size) => {
    const messages = [{ id: 1 }, { id: 2, params }, { params, id: "three" }, { params }, { id: 5 }];
    const bytes = Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    const refused = [];
    expect(await text(Readable.from(chunks).pipe(limitMessages((id) => refused.push(id))))).toBe(
      '{"id":1}\n{"id":5}\n',
    );
    expect(refused).toEqual([2, "three", undefined]);
  },
);
