import { type Batch, runBatch } from "../calls/batch.js";
import type { Message, ModelOutcome } from "../model.js";
import type { LoopStop } from "../spec.js";
import type { LoopState } from "./loop-state.js";
import { type PreparedReply, readReply } from "./reply.js";

type Stopped = { stop: LoopStop };

/** The hard limits, looked at just before each paid call. */
function limitReached({ deadline, meter, conversation, interruption }: LoopState, pending: readonly Message[]) {
  if (deadline.passed()) return interruption();
  if (meter.outOfMoney()) return meter.stop("max_cost_usd", true);
  return conversation.fit(pending) ? undefined : meter.stop("max_context_tokens", true);
}

async function complete(loop: LoopState, pending: readonly Message[]): Promise<ModelOutcome | undefined> {
  const { conversation, deadline } = loop;
  const request = { messages: [...conversation.messages, ...pending], tools: loop.toolbox.definitions };
  const started = deadline.elapsedSeconds();
  const outcome = await deadline.run((signal) => loop.model.complete({ ...request, signal }));
  const usage = outcome?.usage ?? [];
  loop.meter.bill(usage, deadline.elapsedSeconds() - started);
  for (const attempt of usage) loop.emit({ type: "billed", usage: attempt });
  const last = usage.at(-1);
  if (last && !last.estimated) conversation.calibrate(last.promptTokens, pending);
  return outcome;
}

const overflowed = (outcome: ModelOutcome | undefined) => outcome?.ok === false && outcome.code === "context_overflow";

async function askModel(loop: LoopState, pending: readonly Message[]): Promise<PreparedReply | Stopped> {
  const stop = limitReached(loop, pending);
  if (stop) return { stop };
  loop.emit({ type: "turn_started", turn: loop.meter.startTurn() });

  let outcome = await complete(loop, pending);
  while (overflowed(outcome) && loop.conversation.shrinkAfterOverflow()) {
    const stop = limitReached(loop, pending);
    if (stop) return { stop };
    outcome = await complete(loop, pending);
  }

  if (outcome?.ok) return readReply(outcome, loop.toolbox);
  if (outcome === undefined || loop.deadline.passed()) return { stop: loop.interruption() };
  if (!overflowed(outcome)) return { stop: { kind: "failed", code: outcome.code, message: outcome.message } };
  const message = `Nothing more can be compacted. ${outcome.message}`;
  return { stop: { kind: "budget", budget: "max_context_tokens", message, refusedWork: true } };
}

/**
 * One reply and the results of its calls. `pending` notices enter the history only with the reply to them,
 * so that a resumed job never inherits an unanswered "this is your last turn".
 */
export async function takeTurn(
  loop: LoopState,
  pending: readonly Message[],
  closing: boolean,
): Promise<(PreparedReply & Batch) | Stopped> {
  const reply = await askModel(loop, pending);
  if ("stop" in reply) return reply;

  const { conversation, deadline, emit, meter, repeats } = loop;
  const batch = await runBatch(reply.calls, { closing, meter, deadline, emit });
  const results = batch.answers.map(({ prepared, result }) => ({
    prepared,
    result: { role: "tool", callId: prepared.call.id, text: result.text || "(no output)" } as const,
  }));
  conversation.append([...pending, reply.message, ...results.map(({ result }) => result)]);

  if (results.length > 0) repeats.noteCalls(results, conversation.messages);
  else if (reply.flaw) repeats.noteFlaw(reply.flaw);
  return { ...reply, ...batch };
}
