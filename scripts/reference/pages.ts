import { defineTools } from "../../apps/repo-worker/src/server/tools.js";
import { SETTINGS } from "../../apps/repo-worker/src/settings/variables.js";
import { variablesSchema } from "../../apps/search/src/settings.js";
import { createTools } from "../../apps/search/src/tools.js";
import { resultSchema } from "../../packages/delegation/src/index.js";
import type { ServerTool } from "../../packages/mcp-kit/src/index.js";
import { webOptionsSchema } from "../../packages/web/src/options.js";
import { code, fieldTable, settingCells, table } from "./tables.js";

const NOTICE = "<!-- Generated from the schemas by `pnpm reference`. -->";
const neverCalled = () => Promise.reject(new Error("The reference only lists tools."));

function settingsPage(): string {
  const worker = SETTINGS.map(({ name, variable, schema }) => [code(name), code(variable), ...settingCells(schema)]);
  const search = Object.entries(variablesSchema.shape).map(([name, schema]) => [code(name), ...settingCells(schema)]);
  return `# Settings

${NOTICE}

Neither server takes settings from a \`.env\` or any other file of your project.

## Repo worker

A variable outranks the config file, which outranks the default. An unknown key, a bad value or a contradiction disables the server; \`deepseek-repo-mcp --check\` names it.

${table(
  ["Platform", "Config file", "State folder"],
  [
    ["Linux", "`~/.config/deepseek-mcp/config.json`", "`~/.local/state/deepseek-mcp`"],
    ["macOS", "`~/Library/Preferences/deepseek-mcp/config.json`", "`~/Library/Application Support/deepseek-mcp`"],
    ["Windows", "`%APPDATA%\\deepseek-mcp\\config.json`", "`%LOCALAPPDATA%\\deepseek-mcp\\Data`"],
  ],
)}

Linux honours \`XDG_CONFIG_HOME\` and \`XDG_STATE_HOME\`. \`DEEPSEEK_MCP_CONFIG\` names another file by its absolute path, and that file must exist. The file is JSON of at most 1 MiB, with comments and trailing commas allowed; \`budgets.max_turns\` is written \`{ "budgets": { "max_turns": 40 } }\`.

A setting's variable is \`DEEPSEEK_MCP_\` and its key in capitals, without the section; those of \`logging\` start with \`LOG_\`. Give a list as JSON or with commas, and a boolean as \`true\`, \`false\`, \`1\` or \`0\`. An empty variable counts as unset.

The key is the first of \`DEEPSEEK_MCP_API_KEY\`, \`DEEPSEEK_API_KEY\`, the variable that \`api_key_env\` names, and \`api_key\`.

${table(["Key", "Variable", "Type", "Default", "Meaning"], worker)}

## Search server

A bad value stops start-up and names the variable.

${table(["Variable", "Type", "Default", "Meaning"], search)}

## Proxies

Both servers honour \`HTTPS_PROXY\`, \`HTTP_PROXY\` and \`NO_PROXY\`.
`;
}

const toolSection = ({ name, description, inputSchema }: ServerTool) =>
  `### ${code(name)}\n\n${description}\n\n${fieldTable(inputSchema, "input")}`;

function toolsPage(): string {
  return `# Tools

${NOTICE}

A \`?\` marks an optional field. A null counts as absent, and a list, number or boolean may arrive as JSON text. A reply comes both as JSON text and as \`structuredContent\`. A failed call has \`isError\` and the text \`{"error":{"code","message"}}\`, with the code \`INVALID_ARGUMENTS\` when it breaks the schema or a size limit; a job that fails is not a failed call, but a result with its \`status\`.

## Repo worker

${defineTools(neverCalled).map(toolSection).join("\n\n")}

### A job's result

${fieldTable(resultSchema, "output")}

## Search server

[Search](search.md) describes the replies.

${createTools(webOptionsSchema.parse({}), neverCalled).map(toolSection).join("\n\n")}
`;
}

/** Each generated page by its file. */
export const referencePages = () =>
  [
    [new URL("../../docs/settings.md", import.meta.url), settingsPage()],
    [new URL("../../docs/tools.md", import.meta.url), toolsPage()],
  ] as const;
