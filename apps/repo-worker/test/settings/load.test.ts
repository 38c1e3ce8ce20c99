import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findKey } from "../../src/settings/key.js";
import { loadConfig } from "../../src/settings/load.js";
import { SETTINGS } from "../../src/settings/variables.js";
import { temporaryFolder } from "../support/project.js";

function load(text, env = {}) {
  const file = join(temporaryFolder(), "config.json");
  if (text !== undefined) writeFileSync(file, text);
  return loadConfig(env, file);
}

const CLEAN = '{\n  "model": "deepseek-v4-pro",\n  "budgets": { "max_turns": 7 }\n}\n';

test.each([
  ["a BOM", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["comments", `// mine\n${CLEAN.replace("7", "7 /* few */")}`],
  ["trailing commas", CLEAN.replace("7 }", "7, },")],
])("a config saved with %s loads like a clean one", (_name, text) => {
  expect(load(text).settings).toEqual(load(CLEAN).settings);
  expect(load(text).settings.budgets.max_turns).toBe(7);
});

const SECRET_PATHS = '{"tools":{"extra_secret_paths":["пароли/**"]}}';

test.each([
  ["Windows-1251", Buffer.from(SECRET_PATHS.replace("пароли", "\xef\xe0\xf0\xee\xeb\xe8"), "latin1")],
  ["UTF-16 without a mark", Buffer.from(SECRET_PATHS, "utf16le")],
  ["UTF-16 that was cut short", Buffer.from(`\ufeff${SECRET_PATHS} `, "utf16le").subarray(0, -1)],
])("a config in %s is an error that says so", (_name, bytes) => {
  expect(load(bytes).message).toMatch(/not valid UTF-8.*Save it as UTF-8/);
});

test.each([SECRET_PATHS, Buffer.from(`\ufeff${SECRET_PATHS}`, "utf16le").swap16()])(
  "a Russian path stays whole (%#)",
  (text) => {
    expect(load(text).settings.tools.extra_secret_paths).toEqual(["пароли/**"]);
  },
);

test.each([
  ["5432", [5432]],
  ["5432, 6379,", [5432, 6379]],
  ["[5432]", [5432]],
])("ports can be given in a variable as %s", (text, ports) => {
  expect(load(undefined, { DEEPSEEK_MCP_ALLOW_PORTS: text }).settings.commands.allow_ports).toEqual(ports);
});

test.each([undefined, "", "// nothing yet\n", "{}"])("no settings means the defaults (%j)", (text) => {
  expect(load(text)).toMatchObject({
    warnings: [],
    settings: { model: "deepseek-flash", budgets: { max_turns: 100 }, commands: { confinement: "auto" } },
  });
});

test("a full config of the original server loads, with warnings for its models and output cap", () => {
  const config = {
    model: "deepseek-chat",
    allowed_models: ["deepseek-chat", "deepseek-reasoner"],
    base_url: "https://api.deepseek.com/v1",
    api_key_env: "DEEPSEEK_API_KEY",
    workspace: "/absolute/path/to/project",
    tools: {
      enabled: ["Read", "Glob", "Grep", "Edit", "Write", "Run"],
      max_write_bytes: 2000000,
      allow_secret_paths: false,
      secret_path_exceptions: [],
    },
    provider: {
      timeout_seconds: 120,
      max_retries: 3,
      retry_base_delay: 0.5,
      retry_max_delay: 8,
      temperature: 0,
      max_output_tokens: 4096,
    },
    budgets: {
      max_turns: 24,
      max_tool_calls: 80,
      max_wall_seconds: 900,
      max_tool_output_chars: 20000,
      read_window_lines: 250,
      max_grep_matches: 100,
      max_glob_paths: 300,
      max_context_tokens: 96000,
      compaction_threshold_ratio: 0.7,
    },
    commands: {
      default_timeout_seconds: 120,
      max_timeout_seconds: 600,
      extra_denied_executables: [],
      extra_allowed_executables: [],
      strict: false,
      allow_unsafe_shell: false,
    },
    logging: { level: "INFO", file: null, log_task_text: false },
    debug: false,
  };
  const { warnings, settings } = load(JSON.stringify(config));
  expect(warnings.join("\n")).toMatch(/deepseek-chat.*\n.*deepseek-reasoner.*\n.*max_output_tokens/);
  expect(settings.budgets).toMatchObject(config.budgets);
});

test.each([
  ['{"modle": "x"}', /Unknown key modle/],
  ['{"max_turns": 3}', /Write budgets\.max_turns/],
  ['{"budgets": {"max_turn": 3}}', /Unknown key budgets\.max_turn\./],
  ['{"budgets": {"max_turns": 0}}', /budgets\.max_turns/],
  ['{"budgets": 3}', /budgets/],
  ['{"debug": true, "debug": false}', /debug is given twice/],
  ['{"workspace": "project"}', /workspace: must be an absolute/],
  ['{"tools": {"enabled": ["Read", "NotebookEdit"]}}', /tools\.enabled.*NotebookEdit/],
  ['{"tools": {"enabled": ["Grep"]}}', /tools\.enabled.*Read is required/],
  ['{"allowed_models": ["deepseek-v4-pro"]}', /not in allowed_models/],
  ['{"commands": {"default_timeout_seconds": 700}}', /default_timeout_seconds is above/],
  ['{"provider": {"retry_base_delay": 9}}', /retry_base_delay is above/],
  ['{"commands": {"extra_allowed_executables": ["x"], "extra_denied_executables": ["x"]}}', /both name x/],
  ['{"commands": {"pass_env": ["DEEPSEEK_API_KEY"]}}', /pass_env/],
  ['{\n"workspace": "C:\\projects"}', /line 2.*backslash/],
  ["{“model”: 1}", /line 1, column 2.*straight/],
  ["[]", /one JSON object/],
])("%s is an error that names the cause", (text, cause) => {
  expect(load(text)).toMatchObject({ ok: false, message: expect.stringMatching(cause) });
});

test("variables outrank the file, and are read as each setting's own type", () => {
  const { settings, warnings } = load(CLEAN, {
    DEEPSEEK_MCP_MODEL: "4",
    DEEPSEEK_MCP_MAX_TURNS: " 9 ",
    DEEPSEEK_MCP_MAX_TOOL_CALLS: "",
    DEEPSEEK_MCP_DEBUG: "1",
    DEEPSEEK_MCP_ALLOW_LOOPBACK: "True",
    DEEPSEEK_MCP_ALLOW_NETWORK: "0",
    DEEPSEEK_MCP_ENABLED: "Read, Grep",
    DEEPSEEK_MCP_EXTRA_SECRET_PATHS: "*.{crt,cer},vault",
    DEEPSEEK_MCP_ALLOWED_MODELS: '["4","b"]',
    DEEPSEEK_MCP_LOG_LEVEL: "debug",
    DEEPSEEK_MCP_MAX_TURN: "1",
  });
  expect(settings).toMatchObject({
    model: "4",
    allowed_models: ["4", "b"],
    debug: true,
    budgets: { max_turns: 9, max_tool_calls: 300 },
    commands: { allow_loopback: true, allow_network: false },
    tools: { enabled: ["Read", "Grep"], extra_secret_paths: ["*.{crt,cer}", "vault"] },
    logging: { level: "DEBUG" },
  });
  expect(warnings).toEqual([expect.stringContaining("DEEPSEEK_MCP_MAX_TURN is not")]);
});

test.each([
  ["DEEPSEEK_MCP_MAX_TURNS", "many"],
  ["DEEPSEEK_MCP_MAX_TURNS", "2.5"],
  ["DEEPSEEK_MCP_ALLOW_NETWORK", "maybe"],
  ["DEEPSEEK_MCP_EXTRA_SECRET_PATHS", '["a",'],
  ["DEEPSEEK_MCP_BASE_URL", "localhost"],
  ["DEEPSEEK_MCP_CONFIG", "config.json"],
  ["DEEPSEEK_MCP_CONFIG", "/no/such/config.json"],
])("%s=%s is an error that names the variable", (name, value) => {
  expect(load("", { [name]: value })).toMatchObject({ ok: false, message: expect.stringContaining(name) });
});

test("no two settings share a variable", () => {
  expect(new Set(SETTINGS.map(({ variable }) => variable)).size).toBe(SETTINGS.length);
});

test("the key comes from the first source that has one", () => {
  const settings = { api_key_env: "MINE", api_key: "file" };
  const env = { DEEPSEEK_MCP_API_KEY: "first\n", DEEPSEEK_API_KEY: "second", MINE: "third" };
  const keys = [0, 1, 2, 3].map((skip) => findKey(Object.fromEntries(Object.entries(env).slice(skip)), settings).value);
  expect(keys).toEqual(["first", "second", "third", "file"]);
  expect(load('{"api_key": "sk-on-disk"}').warnings).toEqual([expect.stringContaining("api_key_env")]);
  expect(findKey({ DEEPSEEK_API_KEY: '"sk-quoted"' }, {}).message).toContain("quotes");
});
