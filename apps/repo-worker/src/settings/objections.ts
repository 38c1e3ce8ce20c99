import { RETIRED_MODELS } from "@understudy/provider-deepseek/options";
import { keyVariables } from "./key.js";
import type { Settings } from "./schema.js";

/** Under this, thinking alone can use up a reply. */
const LOW_OUTPUT_TOKENS = 8192;

/** `given` tells a value that the user wrote from a default, which simply yields to the limit above it. */
export function contradictions(settings: Settings, given: (name: string) => boolean): string[] {
  const { model, allowed_models, commands, provider } = settings;
  const both = commands.extra_allowed_executables.filter((name) => commands.extra_denied_executables.includes(name));
  const passedKey = commands.pass_env.find((name) => keyVariables(settings).includes(name));
  return [
    allowed_models.length > 0 &&
      !allowed_models.includes(model) &&
      `model (${model}) is not in allowed_models. Add it, or set model to one of them.`,
    given("commands.default_timeout_seconds") &&
      commands.default_timeout_seconds > commands.max_timeout_seconds &&
      "commands.default_timeout_seconds is above commands.max_timeout_seconds. Lower it.",
    given("provider.retry_base_delay") &&
      provider.retry_base_delay > provider.retry_max_delay &&
      "provider.retry_base_delay is above provider.retry_max_delay. Lower it.",
    both.length > 0 &&
      `commands.extra_allowed_executables and commands.extra_denied_executables both name ${both.join(", ")}.`,
    passedKey && `commands.pass_env names ${passedKey}, which would hand the API key to commands. Remove it.`,
  ].filter((problem) => typeof problem === "string");
}

export function cautions({ model, allowed_models, provider, api_key, commands }: Settings): string[] {
  const retired = [...new Set([model, ...allowed_models])].filter((name) => RETIRED_MODELS.has(name));
  return [
    ...retired.map((name) => `DeepSeek has retired the model name ${name}. Use ${RETIRED_MODELS.get(name)}.`),
    provider.max_output_tokens !== undefined &&
      provider.max_output_tokens < LOW_OUTPUT_TOKENS &&
      `provider.max_output_tokens (${provider.max_output_tokens}) is low: thinking counts against it. Remove it.`,
    api_key !== undefined && "api_key keeps the key on disk in the config file. Prefer api_key_env.",
    commands.confinement === "none" && "commands.confinement is none: commands run with all your rights.",
  ].filter((caution) => typeof caution === "string");
}
