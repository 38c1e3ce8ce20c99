import { expect, test } from "vitest";
import * as z from "zod";
import { repairArguments } from "../../src/repair/arguments.js";

const inputSchema = z.object({
  anything: z.unknown().optional(),
  count: z.number().optional(),
  range: z.object({ first_line: z.number() }).optional(),
});
const repaired = (given) => repairArguments({ name: "Probe", inputSchema }, given, true);

test.each([
  [{ anything: '{"a":1}' }, { anything: '{"a":1}' }],
  [{ count: "[5]" }, { count: 5 }],
  [{ range: '{"firstLine":"2"}' }, { range: { first_line: 2 } }],
  [{ range: [{ firstLine: 2 }] }, { range: { first_line: 2 } }],
  [{ range: ['{"firstLine":2}'] }, { range: { first_line: 2 } }],
])("%j is read as %j", (given, input) => {
  expect(repaired(given).input).toEqual(input);
});

test("an unknown name is refused however its object is wrapped", () => {
  expect(repaired({ range: ['{"first_line":2,"dry_run":true}'] }).message).toMatch(/cannot use range\.dry_run/);
});
