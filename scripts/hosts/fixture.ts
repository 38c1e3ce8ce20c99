import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createProject, SCRIPT } from "../../examples/demo/project.js";
import { type Step, startSimulator } from "../../packages/deepseek-sim/src/index.js";

export { REQUEST } from "../../examples/demo/project.js";
export const FETCH = { url: "https://docs.test/manual", query: "How long is a lease held?" };
export const ANSWER = "A lease is held for 47 seconds";

const chapter = (number: number) => `## Chapter ${number}\n\n${`Widget ${number} turns the dial. `.repeat(40)}`;
const chapters = Array.from({ length: 80 }, (_, number) => chapter(number));
const PAGE = { title: "Manual", content: chapters.toSpliced(60, 0, `## Leases\n\n${ANSWER}.`).join("\n\n") };

/**
 * In `folder`, a project with a failing test and an empty home; and a simulator that fixes the test, then answers
 * with `laterSteps`, and serves one long page. `env` points both servers at it.
 */
export async function startFixture(folder: string, laterSteps: readonly Step[] = []) {
  const [project, home] = [join(folder, "basket"), join(folder, "home")];
  mkdirSync(home, { recursive: true });
  await createProject(project);
  const simulator = await startSimulator({
    script: [...SCRIPT.map((step) => ({ ...step, delayMs: 0 })), ...laterSteps],
    web: { pages: { [FETCH.url]: PAGE } },
  });
  const env = { DEEPSEEK_API_KEY: simulator.apiKey, DEEPSEEK_MCP_BASE_URL: simulator.url, DS_BASE_URL: simulator.url };
  return { project, home, env, close: () => simulator.close() };
}

export type Fixture = Awaited<ReturnType<typeof startFixture>>;
