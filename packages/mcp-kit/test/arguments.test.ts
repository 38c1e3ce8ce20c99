import { expect, test } from "vitest";
import * as z from "zod";
import { readArguments } from "../src/arguments.js";

const schema = z.object({ text: z.string(), list: z.array(z.string()).optional(), count: z.int().optional() });
const read = (given) => readArguments(schema, given);

test("repairs only the fields that fail", () => {
  expect(read({ text: "[1]", list: '["a"]', count: null }).input).toEqual({ text: "[1]", list: ["a"] });
  expect(read({ text: "", list: "a", count: "" }).input).toEqual({ text: "", list: ["a"] });
});

test("reports a few issues, and leaves long JSON text unparsed", () => {
  expect(read({ text: "", list: Array(100).fill(0) }).message.match(/list\.\d+/g)).toHaveLength(5);
  expect(read({ text: "", list: JSON.stringify(Array(100_000).fill(0)) }).message).toMatch(/list: .*expected array/);
});
