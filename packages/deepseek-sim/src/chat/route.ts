import { begin, type Exchange, pause, sendError } from "../http/exchange.js";
import { parseBody } from "../http/parse-body.js";
import { checkRequest, contextOverflowMessage } from "./check-request.js";
import { badReplies, brokenReplies, CHAT_FAULTS, isIn, rejections, UNFINISHED } from "./faults.js";
import { CONTEXT_TOKENS, servedModel, unknownModelMessage } from "./models.js";
import { PrefixCache } from "./prefix-cache.js";
import { renderMessage, renderPrompt } from "./render-prompt.js";
import { asMessage, generateReply, type ReplyStep } from "./reply.js";
import { type ChatBody, chatBodySchema } from "./request-schema.js";
import type { ChatOptions, ChatRequest, Script, Step } from "./script.js";
import { countTokens } from "./tokens.js";
import { usageOf } from "./usage.js";
import { toWire, type Wire } from "./wire.js";

interface Accepted {
  body: ChatBody;
  model: string;
  prompt: Buffer;
}

export function createChatRoute(options: ChatOptions): (exchange: Exchange) => Promise<void> {
  const nextStep = playScript(options.script ?? []);
  const cache = new PrefixCache();

  function generate(exchange: Exchange, { body, model, prompt }: Accepted, step: ReplyStep) {
    const reply = generateReply(step, body, model);
    const output = Buffer.from(renderMessage(asMessage(reply), reply.reasoning !== undefined));
    const hitTokens = cache.serve(`${model} ${body.user_id ?? ""}`, prompt, output);
    const usage = usageOf(reply, countTokens(prompt), hitTokens);
    const wire = toWire(body, reply, usage);
    begin(exchange, 200, { "content-type": wire.contentType, "cache-control": "no-cache" });
    return { wire, usage };
  }

  function reply(exchange: Exchange, accepted: Accepted, step: ReplyStep) {
    const { wire, usage } = generate(exchange, accepted, step);
    exchange.record.usage = usage;
    return deliver(exchange, wire, step);
  }

  return async (exchange) => {
    const accepted = accept(exchange, options);
    if (!accepted) return;
    const step = await nextStep({ ...exchange.record, body: accepted.body });
    if (!("fault" in step)) return reply(exchange, accepted, step);
    const { fault, retryAfterSeconds } = step;
    if (!CHAT_FAULTS.includes(fault)) throw new Error(`no fault is named ${fault}; use ${CHAT_FAULTS.join(", ")}`);
    exchange.record.fault = fault;
    if (retryAfterSeconds !== undefined) exchange.response.setHeader("retry-after", retryAfterSeconds);
    if (isIn(rejections, fault)) return rejections[fault](exchange, accepted.body);
    if (isIn(badReplies, fault)) return reply(exchange, accepted, badReplies[fault]);
    const { wire, usage } = generate(exchange, accepted, UNFINISHED);
    return brokenReplies[fault](exchange, wire, usage);
  };
}

/** Answers a request that the service would reject, and returns any other. */
function accept(exchange: Exchange, options: ChatOptions): Accepted | undefined {
  const { models = [], contextTokens = CONTEXT_TOKENS } = options;
  const reject = (message: string, status = 400) => void sendError(exchange, { status, message });
  const parsed = parseBody(exchange, chatBodySchema);
  if (!parsed.ok) {
    return parsed.stage === "syntax"
      ? reject(`Failed to parse the request body as JSON: ${parsed.detail}`)
      : reject(`Failed to deserialize the JSON body into the target type: ${parsed.detail}`, 422);
  }
  const { body } = parsed;
  const model = servedModel(body.model, models);
  if (!model) return reject(unknownModelMessage(body.model));
  const problem = checkRequest(body);
  if (problem) return reject(problem);
  const prompt = Buffer.from(renderPrompt(body, model));
  const completionTokens = body.max_tokens ?? 0;
  if (countTokens(prompt) + completionTokens <= contextTokens) return { body, model, prompt };
  return reject(contextOverflowMessage(contextTokens, countTokens(prompt), completionTokens));
}

function playScript(script: Script): (request: ChatRequest) => Promise<Step> {
  let played = 0;
  return async (request) => {
    const step = typeof script === "function" ? await script(request) : script[played];
    if (!step) throw new Error(`the script ran out after ${played} step(s)`);
    played++;
    return step;
  };
}

async function deliver(exchange: Exchange, wire: Wire, { delayMs, chunkDelayMs }: ReplyStep): Promise<void> {
  const { response } = exchange;
  if (delayMs) {
    response.write(wire.keepAlive);
    await pause(exchange, delayMs);
  }
  if (!chunkDelayMs) return void response.end(wire.opening.join("") + wire.ending);
  for (const frame of wire.opening) {
    response.write(frame);
    await pause(exchange, chunkDelayMs);
  }
  response.end(wire.ending);
}
