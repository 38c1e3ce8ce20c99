import * as z from "zod";

const messageSchema = z.object({
  role: z.enum(["system", "user", "assistant", "tool", "latest_reminder"]),
  content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
  reasoning_content: z.string().nullish(),
  tool_calls: z
    .array(
      z.object({
        id: z.string(),
        type: z.literal("function"),
        function: z.object({ name: z.string(), arguments: z.string() }),
      }),
    )
    .nullish(),
  tool_call_id: z.string().nullish(),
});

const completeMessageSchema = messageSchema.check(({ value, issues }) => {
  const require = (field: string) => issues.push({ code: "custom", path: [field], input: undefined });
  if (value.role !== "assistant" && value.content == null) require("content");
  if (value.role === "tool" && value.tool_call_id == null) require("tool_call_id");
});

const toolSchema = z.object({
  type: z.literal("function"),
  function: z.object({
    name: z.string(),
    description: z.string().nullish(),
    parameters: z.record(z.string(), z.unknown()).nullish(),
    strict: z.boolean().nullish(),
  }),
});

export const chatBodySchema = z.object({
  model: z.string(),
  messages: z.array(completeMessageSchema),
  tools: z.array(toolSchema).nullish(),
  tool_choice: z
    .union([
      z.enum(["none", "auto", "required"]),
      z.object({ type: z.literal("function"), function: z.object({ name: z.string() }) }),
    ])
    .nullish(),
  thinking: z.object({ type: z.enum(["enabled", "disabled"]) }).nullish(),
  reasoning_effort: z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra"]).nullish(),
  response_format: z.object({ type: z.enum(["text", "json_object"]) }).nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  max_tokens: z.int().nullish(),
  temperature: z.number().nullish(),
  top_p: z.number().nullish(),
  presence_penalty: z.number().nullish(),
  frequency_penalty: z.number().nullish(),
  n: z.int().nullish(),
  user_id: z.string().nullish(),
});

export type ChatBody = z.output<typeof chatBodySchema>;
export type ChatMessage = z.output<typeof messageSchema>;

export function textOf({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}
