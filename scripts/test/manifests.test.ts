import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { keysOnOffer } from "../../apps/repo-worker/src/settings/key.js";
import { SETTINGS } from "../../apps/repo-worker/src/settings/variables.js";
import { variablesSchema } from "../../apps/search/src/settings.js";
import { ROOT, readJson } from "./support/installed.js";
import { SERVERS, WORKSPACE } from "./support/published.js";

const root = readJson(ROOT, "package.json");
const read = (file) => readFileSync(join(ROOT, file), "utf8");

function readsVariable(bin, name) {
  if (bin === "deepseek-search-mcp") return name in variablesSchema.shape;
  return SETTINGS.some(({ variable }) => variable === name) || keysOnOffer({ [name]: "fake" }, {}).length > 0;
}

test("the packages and the plugin have one version", () => {
  const all = [...WORKSPACE, readJson(ROOT, "plugin/.claude-plugin/plugin.json")];
  expect(all.filter(({ version }) => version !== root.version).map(({ name }) => name)).toEqual([]);
});

test("the root, which npm must be able to read, pins the catalog's versions", () => {
  const { catalog } = parse(read("pnpm-workspace.yaml"));
  for (const [name, version] of Object.entries({ ...root.dependencies, ...root.devDependencies })) {
    expect(version, name).toMatch(/^\d+\.\d+\.\d+$/);
    if (name in catalog) expect(version, name).toBe(catalog[name]);
  }
  const unbundled = SERVERS.flatMap(({ dependencies = {} }) => Object.keys(dependencies));
  expect(new Set(Object.keys(root.dependencies))).toEqual(new Set(unbundled));
});

test.each(SERVERS)("server.json describes $name", ({ folder, name, version, mcpName, bin }) => {
  const server = readJson(folder, "server.json");
  expect(server).toMatchObject({
    name: mcpName,
    version,
    packages: [{ registryType: "npm", identifier: name, version, transport: { type: "stdio" } }],
  });
  // The registry's own limits.
  expect(server.name).toMatch(/^[a-zA-Z0-9.-]+\/[a-zA-Z0-9._-]+$/);
  expect(server.description).toMatch(/^.{1,100}$/);
  const variables = server.packages[0].environmentVariables.map((variable) => variable.name);
  expect(variables.filter((variable) => !readsVariable(Object.keys(bin)[0], variable))).toEqual([]);
});

test("the plugin starts installed commands with variables that they read", () => {
  for (const { command, env } of Object.values(readJson(ROOT, "plugin/.mcp.json").mcpServers)) {
    expect(root.bin).toHaveProperty(command);
    expect(Object.keys(env).filter((name) => !readsVariable(command, name))).toEqual([]);
  }
});

test("the AGENTS.md snippet is the plugin's skill", () => {
  const [, , guidance] = read("plugin/skills/delegate/SKILL.md").split(/^---\n/m);
  const [, snippet] = /^```markdown\n(.*?)^```$/ms.exec(read("docs/install.md"));
  expect(snippet.trim()).toBe(guidance.trim());
});
