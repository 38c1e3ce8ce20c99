import { expect, test } from "vitest";
import * as z from "zod";
import { wireSchema } from "../src/wire-schema.js";

const schema = z.object({ text: z.string(), list: z.array(z.string()).optional(), count: z.int().optional() });
const { validate } = wireSchema(schema)["~standard"];

test("repairs only the fields that fail", () => {
  expect(validate({ text: "[1]", list: '["a"]', count: null })).toEqual({ value: { text: "[1]", list: ["a"] } });
  expect(validate({ text: "", list: "a", count: "" })).toEqual({ value: { text: "", list: ["a"] } });
});

test("reports a few issues, and leaves long JSON text unparsed", () => {
  expect(validate({ text: "", list: Array(100).fill(0) }).issues).toHaveLength(5);
  expect(validate({ text: "", list: JSON.stringify(Array(100_000).fill(0)) }).issues).toMatchObject([
    { path: ["list"] },
  ]);
});
