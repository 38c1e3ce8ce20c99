// The half of `pnpm test:hosts` that runs without a network. main.ts starts it, with the hosts and servers on PATH.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import * as z from "zod";
import { CLAUDE_CODE, CLAUDE_CODE_PLUGINS } from "./claude-code.js";
import { CLAUDE_CODE_INTERACTIVE } from "./claude-code-interactive.js";
import { CODEX } from "./codex.js";
import { startFixture } from "./fixture.js";
import type { Host } from "./host.js";
import { startMockModel } from "./mock-model.js";
import { SLOW_STEP } from "./scenario.js";

const [folder, transcripts] = z.tuple([z.string(), z.string()]).parse(process.argv.slice(2));

async function tryHost(host: Host): Promise<void> {
  const fixture = await startFixture(join(folder, host.name), [SLOW_STEP]);
  const model = await startMockModel(host, host.scenario());
  const env = { HOME: fixture.home, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const run = execa({ cwd: fixture.project, env, stdin: "ignore", timeout: 300_000 });
  try {
    await host.run({ run, fixture, modelUrl: model.url, scenarioEnded: model.ended });
    model.assertFinished();
    console.log(`ok    ${host.name}`);
  } catch (error) {
    console.log(`FAIL  ${host.name}: ${error}`);
    process.exitCode = 1;
  } finally {
    writeFileSync(join(transcripts, `${host.name}.json`), JSON.stringify(model.requests.at(-1) ?? null, null, 2));
    model.close();
    await fixture.close();
  }
}

await Promise.all([CLAUDE_CODE, CLAUDE_CODE_INTERACTIVE, ...CLAUDE_CODE_PLUGINS, CODEX].map(tryHost));
