import { expect, test } from "vitest";
import { judge } from "../../src/job/judge.js";

test("a stop that comes after the last check does not let a false claim stand", async () => {
  const job = { tally: { spend: { turns: 1 } }, signal: AbortSignal.abort(), contract: { mode: "verify" }, paths: {} };
  const ending = { status: "completed", verification: [{ argv: ["npm", "test"], exit_code: 1, summary: "1 failed" }] };
  const judged = await judge(job, ending, {}, { changes: [] });
  expect(judged).toMatchObject({ status: "partial", reason: expect.stringContaining("npm test") });
});
