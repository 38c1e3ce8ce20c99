import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type Environment, type Fields, failure, isFields, type Outcome } from "@understudy/base";
import type * as z from "zod";
import { readConfigFile } from "./config-file.js";
import { cautions, contradictions } from "./objections.js";
import { type Settings, settingsSchema } from "./schema.js";
import { CONFIG_VARIABLE, type Override, readVariables, SETTINGS, unknownVariables } from "./variables.js";

export interface Config {
  settings: Settings;
  /** Absent when there is none. */
  file?: string;
  warnings: string[];
}

/** A null stands for "not set", as in `"file": null`. */
function withoutNulls(values: Fields): Fields {
  const kept = Object.entries(values).filter(([, value]) => value !== null);
  return Object.fromEntries(kept.map(([key, value]) => [key, isFields(value) ? withoutNulls(value) : value]));
}

function overridden(fromFile: Fields, overrides: readonly Override[]): Fields {
  const values = withoutNulls(fromFile);
  for (const { setting, value } of overrides) {
    const { section, key } = setting;
    if (section) values[section] ??= {};
    const holder = section ? values[section] : values;
    if (isFields(holder)) holder[key] = value;
  }
  return values;
}

function describeIssue(issue: z.core.$ZodIssue, overrides: readonly Override[]): string {
  const name = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const unknown = (key: string) => {
      const meant = SETTINGS.find((setting) => setting.key === key.toLowerCase());
      return `Unknown key ${name ? `${name}.${key}` : key}. ${meant ? `Write ${meant.name}.` : "Correct or remove it."}`;
    };
    return issue.keys.map(unknown).join(" ");
  }
  const source = overrides.find(({ setting }) => `${name}.`.startsWith(`${setting.name}.`))?.setting.variable;
  return `${source ? `${source} (${name})` : name}: ${issue.message.replace(/\.$/, "")}.`;
}

/** Variables outrank the user's config file, which outranks the defaults. No file of a project is ever read. */
export function loadConfig(env: Environment, defaultFile: string): Outcome<Config> {
  const named = env[CONFIG_VARIABLE]?.trim();
  if (named && !isAbsolute(named)) return failure("bad_config", `${CONFIG_VARIABLE} must be an absolute path.`);
  const file = named || (isAbsolute(defaultFile) && existsSync(defaultFile) ? defaultFile : undefined);
  const read = file ? readConfigFile(file) : { ok: true as const, values: {} };
  if (!read.ok) return named ? { ...read, message: `${read.message} (${CONFIG_VARIABLE} names it.)` } : read;

  const overrides = readVariables(env);
  const values = overridden(read.values, overrides);
  const parsed = settingsSchema.safeParse(values);
  const given = (name: string) =>
    name.split(".").reduce<unknown>((holder, key) => (isFields(holder) ? holder[key] : undefined), values) !==
    undefined;
  const problems = parsed.success
    ? contradictions(parsed.data, given)
    : parsed.error.issues.slice(0, 10).map((issue) => describeIssue(issue, overrides));
  if (!parsed.success || problems.length > 0) {
    return failure("bad_config", `${problems.join(" ")}${file ? ` (Config file: ${file})` : ""}`);
  }
  const unknown = unknownVariables(env).map((name) => `${name} is not a setting, and is ignored. Check its spelling.`);
  return { ok: true, settings: parsed.data, file, warnings: [...cautions(parsed.data), ...unknown] };
}
