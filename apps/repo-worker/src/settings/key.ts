import { type Environment, failure, type Outcome } from "@understudy/base";
import type { Settings } from "./schema.js";

type KeySettings = Pick<Settings, "api_key" | "api_key_env">;

/** Every key on offer, the one to use first. The others are still secrets. */
export function keysOnOffer(env: Environment, { api_key, api_key_env }: KeySettings) {
  const variables = ["DEEPSEEK_MCP_API_KEY", "DEEPSEEK_API_KEY", ...(api_key_env ? [api_key_env] : [])];
  return [...variables.map((source) => ({ source, value: env[source] })), { source: "api_key", value: api_key }]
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
