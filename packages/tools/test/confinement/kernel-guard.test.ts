import { expect, test } from "vitest";
import { findKernelGuard } from "../../src/confinement/landstrip/kernel-guard.js";

test.runIf(process.platform === "linux")("landstrip is not offered where its guard cannot run", () => {
  expect(findKernelGuard("/no/such/perl")).toMatchObject({ ok: false, message: expect.stringContaining("Install") });
});
