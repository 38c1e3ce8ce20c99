import * as z from "zod";

const messageSchema = z.union([
  z.object({ role: z.enum(["system", "user"]), text: z.string() }),
  z.object({
    role: z.literal("assistant"),
    text: z.string(),
    reasoning: z.string().optional(),
    calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })),
  }),
  z.object({ role: z.literal("tool"), callId: z.string(), text: z.string() }),
]);

/** One line of a job's `events.jsonl`. Stored, so it is spelt out here and not borrowed from the loop. */
export const jobEventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("turn") }),
  z.object({ type: z.literal("doing"), action: z.string(), tool: z.string().optional() }),
  z.object({
    type: z.literal("billed"),
    model: z.string(),
    prompt: z.number(),
    completion: z.number(),
    cache_hit: z.number(),
    cost_usd: z.number().optional(),
    estimated: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("call"),
    action: z.string(),
    error: z.string().optional(),
    read: z.string().optional(),
    /** The call in words, and the start of its result. Format 1 has neither. */
    words: z.string().optional(),
    opening: z.string().optional(),
  }),
  /** What follows belongs to this one of several attempts, which has a conversation of its own. */
  z.object({ type: z.literal("attempt"), number: z.number(), model: z.string() }),
  z.object({ type: z.literal("attempt_ended"), text: z.string() }),
  /** The attempt whose changes are the job's, and whose conversation a follow-up continues. */
  z.object({ type: z.literal("attempt_chosen"), number: z.number() }),
  z.object({ type: z.literal("review"), text: z.string() }),
  z.object({ type: z.literal("check"), title: z.string(), output: z.string() }),
  z.object({ type: z.enum(["messages", "compacted"]), messages: z.array(messageSchema) }),
  /** The hash of each file as the worker last saw it; later events add to earlier ones. */
  z.object({ type: z.literal("seen"), files: z.record(z.string(), z.string()) }),
]);

export type JobEvent = z.output<typeof jobEventSchema>;
