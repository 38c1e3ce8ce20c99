import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execa } from "execa";
import { afterAll, expect, onTestFinished } from "vitest";
import { ANSWER, FETCH, REQUEST, startFixture } from "../../hosts/fixture.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
/** An install may have to download everything. */
export const INSTALL_TIMEOUT_MS = 900_000;

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** A folder outside the checkout that lasts for the test file. */
export function outsideFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "understudy-install-")));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Makes an empty project and installs into it, without the identity that `pnpm test` gives its children. */
export async function npmInstall(project, specs) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  await execa("npm", ["install", "--allow-git=root", "--prefer-offline", "--no-audit", "--no-fund", ...specs], {
    cwd: project,
    env: { npm_config_user_agent: undefined, NODE_PATH: undefined },
  });
  return project;
}

async function callInstalled({ project, bin, tool, input, env = {} }) {
  const fixture = await startFixture(mkdtempSync(`${project}-use-`));
  onTestFinished(fixture.close);
  const client = new Client({ name: "install-test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: join(project, "node_modules", ".bin", bin),
      cwd: fixture.project,
      env: { HOME: fixture.home, USERPROFILE: fixture.home, ...fixture.env, ...env },
      stderr: "ignore",
    }),
  );
  const reply = await client.callTool({ name: tool, arguments: input }, { timeout: 110_000 });
  expect(reply.isError, reply.content[0].text).toBeFalsy();
  return { result: reply.structuredContent, workspace: fixture.project };
}

export async function expectDelegation(project, { bin = "deepseek-repo-mcp", confinement = "auto" } = {}) {
  const { result, workspace } = await callInstalled({
    project,
    bin,
    tool: "delegate_to_deepseek",
    input: { ...REQUEST, wait_seconds: 100 },
    env: { DEEPSEEK_MCP_CONFINEMENT: confinement },
  });
  expect(result, JSON.stringify(result)).toMatchObject({
    status: "completed",
    changed_files: ["src/total.js", "test/total.test.js"],
    verification: [{ exit_code: 0, exit_code_before: 1 }],
    confinement: confinement === "auto" ? expect.stringMatching(/^(bubblewrap|landlock|seatbelt)$/) : confinement,
  });
  expect(readFileSync(join(workspace, "src/total.js"), "utf8")).toContain("item.price * item.quantity");
}

export async function expectFocusedFetch(project) {
  const { result } = await callInstalled({ project, bin: "deepseek-search-mcp", tool: "fetch", input: FETCH });
  expect(result.passages[0].text).toContain(ANSWER);
  expect(JSON.stringify(result).length).toBeLessThan(result._result.total_chars / 10);
}
