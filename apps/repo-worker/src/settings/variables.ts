import type { Environment } from "@understudy/base";
import * as z from "zod";
import { settingsSchema } from "./schema.js";

const PREFIX = "DEEPSEEK_MCP_";
export const CONFIG_VARIABLE = `${PREFIX}CONFIG`;

export interface Setting {
  section?: string;
  key: string;
  /** As written in messages and docs: `budgets.max_turns`. */
  name: string;
  variable: string;
  schema: z.ZodType;
}

/** A variable is the prefix and the key in capitals, without its section; those of `logging` start with `LOG_`. */
function toSetting(section: string | undefined, key: string, schema: z.ZodType): Setting {
  const word = section === "logging" ? `log_${key.replace(/^log_/, "")}` : key;
  return { section, key, name: section ? `${section}.${key}` : key, variable: PREFIX + word.toUpperCase(), schema };
}

export const SETTINGS: readonly Setting[] = Object.entries(settingsSchema.shape).flatMap(([name, schema]) =>
  schema instanceof z.ZodPrefault
    ? Object.entries(schema.unwrap().shape).map(([key, field]) => toSetting(name, key, field))
    : toSetting(undefined, name, schema),
);

/** A comma inside braces belongs to a glob. */
const splitList = (text: string) => text.match(/(?:\{[^{}]*\}|[^,])+/g)?.map((item) => item.trim());

/** Every value that the text could stand for, the plainest first. The setting's own schema picks. */
function readings(text: string): unknown[] {
  const flag = z.stringbool().safeParse(text).data;
  const numbers = /^[\d\s,]+$/.test(text) ? text.match(/\d+/g)?.map(Number) : undefined;
  try {
    return [text, JSON.parse(text), flag, [text], numbers];
  } catch {
    return [text, flag, text.startsWith("[") ? undefined : splitList(text), numbers];
  }
}

export interface Override {
  setting: Setting;
  value: unknown;
}

/** An empty variable counts as unset, because hosts pass one for each field left blank. */
export function readVariables(env: Environment): Override[] {
  return SETTINGS.flatMap((setting) => {
    const text = env[setting.variable]?.trim();
    if (!text || setting.key === "api_key") return [];
    const candidates = readings(text).filter((value) => value !== undefined);
    const issuesOf = (value: unknown) => setting.schema.safeParse(value).error?.issues ?? [];
    const rightType = (value: unknown) => issuesOf(value).every(({ code, path }) => code !== "invalid_type" || path[0]);
    return { setting, value: candidates.find(rightType) ?? text };
  });
}

export function unknownVariables(env: Environment): string[] {
  const known = new Set([CONFIG_VARIABLE, ...SETTINGS.map(({ variable }) => variable)]);
  return Object.keys(env).filter((name) => name.startsWith(PREFIX) && !known.has(name));
}
