import type { ChatBody } from "./request-schema.js";

export const CONTEXT_TOKENS = 1_048_576;
export const MAX_OUTPUT_TOKENS = 393_216;

const FLASH = "deepseek-flash";
export const PRO = "deepseek-v4-pro";
const SERVED_AS_FLASH = [FLASH, "deepseek-v4-flash", "deepseek-v4-flash-vision-exp", "deepseek-chat"];
const EFFORT_ALIASES: Record<string, string> = { minimal: "low", medium: "high", xhigh: "high", ultra: "max" };

/** The model that answers to a name, if any does. */
export function servedModel(name: string, extraModels: readonly string[]): string | undefined {
  if (name === PRO || extraModels.includes(name)) return name;
  return SERVED_AS_FLASH.includes(name) ? FLASH : undefined;
}

export function unknownModelMessage(name: string): string {
  return `The supported API model names are ${FLASH}, ${PRO}, but you passed ${name}.`;
}

/** `none` when thinking is off. */
export function effortOf({ model, thinking, reasoning_effort }: ChatBody): string {
  if (thinking?.type === "disabled") return "none";
  const asked = reasoning_effort ?? (model === "deepseek-chat" ? "none" : "high");
  return thinking && asked === "none" ? "high" : (EFFORT_ALIASES[asked] ?? asked);
}

export function outputCap(body: ChatBody): number {
  const effort = effortOf(body);
  return body.max_tokens ?? (effort === "none" ? 8192 : effort === "max" ? 131_072 : 65_536);
}

export function modelList(extraModels: readonly string[]) {
  const data = [FLASH, PRO, ...extraModels].map((id) => ({
    id,
    object: "model",
    owned_by: "deepseek",
    name: id,
    context_window: CONTEXT_TOKENS,
    max_output_tokens: MAX_OUTPUT_TOKENS,
    input_modalities: id === FLASH ? ["text", "image"] : ["text"],
    output_modalities: ["text"],
    effort: { supported_levels: ["low", "high", "max"], default_level: "high" },
  }));
  return { object: "list", data };
}
