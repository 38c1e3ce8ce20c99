import { type Environment, failure, type Outcome } from "@understudy/base";
import type { Settings } from "./schema.js";

type KeySettings = Pick<Settings, "api_key" | "api_key_env">;

/** The variables that may hold the key, in order of precedence. */
export const keyVariables = ({ api_key_env }: KeySettings) => [
  "DEEPSEEK_MCP_API_KEY",
  "DEEPSEEK_API_KEY",
  ...(api_key_env ? [api_key_env] : []),
];

/** Every key on offer, the one to use first. The others are still secrets. */
export function keysOnOffer(env: Environment, settings: KeySettings) {
  const fromVariables = keyVariables(settings).map((source) => ({ source, value: env[source] }));
  return [...fromVariables, { source: "api_key", value: settings.api_key }]
    .map(({ source, value }) => ({ source, value: value?.trim() ?? "" }))
    .filter(({ value }) => value !== "");
}

export function findKey(env: Environment, settings: KeySettings): Outcome<{ source: string; value: string }> {
  const [key] = keysOnOffer(env, settings);
  if (!key) {
    const variable = settings.api_key_env ?? "DEEPSEEK_API_KEY";
    return failure("bad_key", `No API key. Set ${variable} in the environment that the host gives this server.`);
  }
  if (/^\$\{.*\}$/.test(key.value)) {
    return failure("bad_key", `${key.source} holds a placeholder that the host did not fill in. Set the key.`);
  }
  if (/[^!-~]|^["']/.test(key.value)) {
    return failure("bad_key", `${key.source} has quotes, a space or a non-ASCII character. Copy the key again.`);
  }
  return { ok: true, ...key };
}
