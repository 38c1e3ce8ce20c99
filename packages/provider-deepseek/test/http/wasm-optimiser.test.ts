import { cachedDataVersionTag } from "node:v8";
import { expect, test } from "vitest";
import { listModels, skipWasmOptimiser } from "../../src/index.js";
import { connect, simulate } from "../fixtures.js";

test("the flag changes with the first connection and not before", async () => {
  const client = connect((await simulate()).url);
  // The tag is derived from V8's flags.
  const before = cachedDataVersionTag();
  skipWasmOptimiser();
  expect(cachedDataVersionTag()).toBe(before);
  expect((await listModels(client)).ok).toBe(true);
  expect(cachedDataVersionTag()).not.toBe(before);
});
