import { findKernelGuard } from "@understudy/confinement";
import { expect, test } from "vitest";

test.runIf(process.platform === "linux")("landstrip is not offered where its guard cannot run", () => {
  expect(findKernelGuard("/no/such/perl")).toMatchObject({ ok: false, message: expect.stringContaining("Install") });
});
