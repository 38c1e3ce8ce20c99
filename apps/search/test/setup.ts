import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startSimulator } from "@understudy/deepseek-sim";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const MAIN = join(import.meta.dirname, "../dist/main.js");
export const PAGE_URL = "https://example.com/guide";

const sections = Array.from(
  { length: 1000 },
  (_, n) => `## api.call${n}()\n\nIt waits ${n} ms. ${"Other words. ".repeat(22)}`,
);
export const PAGE = { title: "Guide \u001b[2J", content: sections.join("\n\n") };

export async function setUp(web = {}, script = undefined) {
  const simulator = await startSimulator({ script, web: { pages: { [PAGE_URL]: PAGE }, ...web } });
  const home = await mkdtemp(join(tmpdir(), "search-"));
  onTestFinished(async () => {
    await simulator.close();
    await rm(home, { recursive: true, force: true });
  });
  const env = { HOME: home, USERPROFILE: home, DS_BASE_URL: simulator.url, DS_API_KEY: simulator.apiKey };
  const run = (args, variables = {}) =>
    execa(process.execPath, [MAIN, ...args], {
      env: { ...env, ...variables },
      extendEnv: false,
      cwd: home,
      reject: false,
      input: "",
    });
  return { simulator, home, env, run, archive: join(home, ".deepseek-search-mcp", "results") };
}
