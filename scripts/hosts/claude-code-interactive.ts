import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addServers, CLAUDE_CODE, modelVariables } from "./claude-code.js";
import { DUMMY_KEY, type Host } from "./host.js";
import { workDuringTask } from "./scenario.js";

/** Only in its interactive mode does Claude Code offer MCP tasks. `script` gives it a terminal. */
export const CLAUDE_CODE_INTERACTIVE: Host = {
  ...CLAUDE_CODE,
  name: "claude-code-interactive",
  scenario: workDuringTask,
  async run({ run, fixture, modelUrl, scenarioEnded }) {
    // What a user has answered by the time of their first prompt.
    const answered = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
      projects: { [fixture.project]: { hasTrustDialogAccepted: true } },
    };
    writeFileSync(join(fixture.home, ".claude.json"), JSON.stringify(answered));
    await addServers(run);
    const env = { ...fixture.env, ...modelVariables(modelUrl), TERM: "xterm" };
    const command = "exec claude go --allowedTools mcp__deepseek";
    const terminal = run({ env, stdin: "pipe", reject: false })`script --quiet --command ${command} /dev/null`;
    await Promise.race([terminal, scenarioEnded]);
    terminal.kill();
    await terminal;
  },
};
