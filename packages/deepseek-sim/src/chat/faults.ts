import { cutAfter, type Exchange, pause, sendError } from "../http/exchange.js";
import { httpFaults, namesOf } from "../http/faults.js";
import type { WireUsage } from "../record.js";
import { contextOverflowMessage } from "./check-request.js";
import { CONTEXT_TOKENS, unknownModelMessage } from "./models.js";
import type { ReplyStep } from "./reply.js";
import type { ChatBody } from "./request-schema.js";
import type { Wire } from "./wire.js";

const KEEP_ALIVE_MS = 20;
const QUEUE_TIMEOUT =
  "We were unable to start processing your request within the 900-second timeout limit. Please try again later.";

/** Refused before any work is done. */
export const rejections = {
  ...httpFaults,
  rate_limited: (exchange) =>
    sendError(exchange, {
      status: 429,
      type: "rate_limit_error",
      message:
        "Too many requests. Your current concurrency is 6, which exceeds your concurrency limit of 5 based on your remaining balance. Please top up your balance to restore your concurrency.",
    }),
  unprocessable: (exchange) =>
    sendError(exchange, {
      status: 422,
      message:
        "Failed to deserialize the JSON body into the target type: messages[0].role: unknown variant `developer`, expected one of `system`, `user`, `assistant`, `tool`, `latest_reminder` at line 1 column 46",
    }),
  content_risk: (exchange) => sendError(exchange, { status: 400, message: "Content Exists Risk" }),
  context_overflow: (exchange) =>
    sendError(exchange, { status: 400, message: contextOverflowMessage(CONTEXT_TOKENS, CONTEXT_TOKENS + 1, 0) }),
  unknown_model: (exchange, body) => sendError(exchange, { status: 400, message: unknownModelMessage(body.model) }),
} satisfies Record<string, (exchange: Exchange, body: ChatBody) => void>;

/** What the model had produced when a reply broke. */
export const UNFINISHED: ReplyStep = { reasoning: "First I should", text: "I was about to" };

/** Complete on the wire, but not what was asked for. */
export const badReplies = {
  empty_reply: {},
  length: { ...UNFINISHED, finishReason: "length" },
  content_filter: { ...UNFINISHED, finishReason: "content_filter" },
  insufficient_system_resource: { ...UNFINISHED, finishReason: "insufficient_system_resource" },
  aborted: { ...UNFINISHED, finishReason: "aborted" },
  leaked_markup: { text: '<｜DSML｜ calls>\n<｜DSML｜ invoke name="Read">\n<｜DSML｜ parameter name="file_path"' },
} satisfies Record<string, ReplyStep>;

/** Broken after status 200 was sent. */
export const brokenReplies = {
  endless_keep_alives: async (exchange, wire) => {
    while (!exchange.response.destroyed) {
      exchange.response.write(wire.keepAlive);
      await pause(exchange, KEEP_ALIVE_MS);
    }
  },
  queue_timeout: ({ response }, wire) =>
    void response.end(`${wire.keepAlive}${JSON.stringify({ error: { message: QUEUE_TIMEOUT } })}`),
  stall: ({ response }, wire) => void response.write(wire.keepAlive + wire.opening.join("")),
  cut_stream: (exchange, wire) => cutAfter(exchange, wire.opening.join("") + wire.ending.slice(0, 40)),
  unfinished_stream: ({ response }, wire) => void response.end(wire.opening.join("")),
  error_in_stream: ({ response, record }, wire, usage) => {
    record.usage = usage;
    const error = { message: "Internal Server Error", type: "internal_error", param: null, code: "internal_error" };
    response.end(wire.opening.join("") + wire.failure(error, usage));
  },
} satisfies Record<string, (exchange: Exchange, wire: Wire, usage: WireUsage) => void | Promise<void>>;

export const CHAT_FAULTS = namesOf({ ...rejections, ...badReplies, ...brokenReplies });
export type FaultName = (typeof CHAT_FAULTS)[number];

export function isIn<Table extends object>(table: Table, name: PropertyKey): name is keyof Table {
  return Object.hasOwn(table, name);
}
