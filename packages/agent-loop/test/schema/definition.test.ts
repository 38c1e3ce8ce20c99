import { expect, test } from "vitest";
import * as z from "zod";
import { toolDefinition } from "../../src/index.js";
import { makeTool } from "../scripted.js";

test("a definition holds only what informs", () => {
  const inputSchema = z.strictObject({
    path: z.string().min(1).describe("Where."),
    count: z.int().optional(),
    line: z.int().min(1).max(9).default(1),
    all: z.boolean().default(false),
    nested: z.strictObject({ minimum: z.string(), additionalProperties: z.string() }).optional(),
  });
  expect(toolDefinition({ ...makeTool("Read"), inputSchema }).parameters).toEqual({
    type: "object",
    properties: {
      path: { type: "string", description: "Where." },
      count: { type: "integer" },
      line: { type: "integer", minimum: 1, maximum: 9, default: 1 },
      all: { type: "boolean" },
      nested: {
        type: "object",
        properties: { minimum: { type: "string" }, additionalProperties: { type: "string" } },
        required: ["minimum", "additionalProperties"],
      },
    },
    required: ["path"],
  });
});

test("a definition is the same bytes each time", () => {
  const bytes =
    '{"name":"Move","description":"Move something.","parameters":{"type":"object","properties":{"from":{"type":"string"},"to":{"type":"string"}},"required":["from","to"]}}';
  expect([1, 2].map(() => JSON.stringify(toolDefinition(makeTool("Move"))))).toEqual([bytes, bytes]);
});
