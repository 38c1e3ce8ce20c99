import { defineConfig } from "vitest/config";
import base from "../vitest.config.js";

/** The provider's contract tests, against the real API. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["packages/provider-deepseek/test/contract/**/*.test.ts"],
    env: { UNDERSTUDY_LIVE: "1" },
  },
});
