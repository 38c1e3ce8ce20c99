import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createPathPolicy, judgeCommand } from "../../src/index.js";

const folder = process.env.UNDERSTUDY_COMMANDS_DIR;
const root = "/projects/ws";
const paths = createPathPolicy();

// Told by their spelling, apart from the policy, so that a wrong refusal cannot excuse itself.
const START = String.raw`(?:^|[;&|(]\s*|\btimeout \d+ |\bsudo )`;
const INSTALLS = String.raw`(?:\S*python[\d.]* -m )?(?:\S*pip3?|npm|pnpm|yarn|apt|apt-get|conda|cargo|go|uv pip) (?:install|uninstall|add|ci|get|update)\b`;
const NETWORK = String.raw`(?:curl|wget|gh|ssh)\s`;
const WRITES_GIT = String.raw`git (?:add|commit|checkout|stash(?! list)|reset|restore|apply|push|pull|fetch|clone)\b`;
const INELIGIBLE = new RegExp(`${START}(?:${INSTALLS}|${NETWORK}|${WRITES_GIT})`, "m");

// These commands are only ever judged, never run.
describe.skipIf(!folder)("commands that DeepSeek models wrote", () => {
  const judged = () =>
    readFileSync(join(folder, "commands.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).command.replaceAll("{root}", root))
      .map((command) => ({ command, verdict: judgeCommand({ command, root, paths, shell: "bash" }) }));

  test("at most 3% are refused of those that do not install, use the network or write to git", () => {
    const eligible = judged().filter(({ command }) => !INELIGIBLE.test(command));
    const refused = eligible.filter(({ verdict }) => !verdict.ok);
    expect(eligible.length).toBeGreaterThan(1000);
    expect(refused.length / eligible.length, JSON.stringify(refused, null, 1)).toBeLessThanOrEqual(0.03);
  });

  test("the others are refused, where the words are not text for another program", () => {
    const others = judged().filter(({ command }) => INELIGIBLE.test(command) && !/<<|python3? -c/.test(command));
    expect(others.length).toBeGreaterThan(50);
    expect(others.filter(({ verdict }) => verdict.ok).map(({ command }) => command)).toEqual([]);
  });
});
