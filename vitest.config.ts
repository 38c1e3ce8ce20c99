import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["understudy-source", "node"] } },
  test: {
    include: ["{apps,packages}/*/test/**/*.test.ts", "{examples,scripts}/test/**/*.test.ts"],
    // Most tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    experimental: { fsModuleCache: true },
  },
});
