import { keepHeadAndTail } from "@understudy/base";
import type { Message, ToolCall } from "../model.js";
import { ledgerLines, ledgerMessage, maskResult } from "./ledger.js";
import { weigh } from "./weight.js";

export interface CompactionPlan {
  /** Messages that stay whatever they weigh. */
  pinned: ReadonlySet<Message>;
  /** The weight at which the next pass will be due. */
  threshold: number;
  /** The weight that must not be passed, even at the price of the newest turn. */
  ceiling: number;
  describe(call: ToolCall): string;
}

/** A message and the results that answer it, which stay or go together. */
type Turn = readonly Message[];

// A rewrite forfeits the prefix cache, so a pass leaves most of the room free for many turns to come.
const KEPT_SHARE = 0.35;
const LEDGER_SHARE = 0.06;
const MIN_LEDGER_WEIGHT = 100;
const MIN_RESULT_CHARS = 200;

function splitTurns(messages: readonly Message[]): Turn[] {
  const turns: Message[][] = [];
  for (const message of messages) {
    if (message.role === "tool") turns.at(-1)?.push(message);
    else turns.push([message]);
  }
  return turns;
}

/** Cuts the longest results first, or gives `undefined` when even stubs weigh too much. */
function shrinkResults(messages: readonly Message[], limit: number): readonly Message[] | undefined {
  let cap = messages.reduce((longest, { role, text }) => Math.max(longest, role === "tool" ? text.length : 0), 0);
  let shrunk = messages;
  while (weigh(shrunk) > limit) {
    if (cap <= MIN_RESULT_CHARS) return undefined;
    cap = Math.max(Math.floor(cap * 0.75), MIN_RESULT_CHARS);
    shrunk = messages.map((each) => (each.role === "tool" ? { ...each, text: keepHeadAndTail(each.text, cap) } : each));
  }
  return shrunk;
}

/**
 * One deep, deterministic pass: recent turns stay whole, older ones lose their results, and the oldest give
 * way to a ledger. Arguments are never shortened, because a model copies what it sees into its next write.
 */
export function compact(messages: readonly Message[], plan: CompactionPlan): Message[] {
  const turns = splitTurns(messages);
  const isPinned = ([first]: Turn) => first !== undefined && plan.pinned.has(first);
  const pinnedWeight = weigh(turns.filter(isPinned).flat());
  const ledgerLimit = Math.max((plan.ceiling - pinnedWeight) * LEDGER_SHARE, MIN_LEDGER_WEIGHT);

  // The model has not seen what follows its newest call, so that goes only when nothing else helps.
  const lastReply = turns.findLastIndex(([first]) => first?.role === "assistant");
  const unseenFrom = Math.max(lastReply, turns.findLastIndex(isPinned) + 1);
  const unseen = shrinkResults(turns.slice(unseenFrom).flat(), plan.ceiling - pinnedWeight - ledgerLimit);
  const earlier = unseen ? turns.slice(0, unseenFrom) : turns;

  const room = (plan.threshold - pinnedWeight) * KEPT_SHARE;
  let used = weigh(unseen ?? []);
  const kept: Turn[] = [];
  for (const turn of earlier.toReversed()) {
    const version = used + weigh(turn) <= room / 2 ? turn : turn.map(maskResult);
    if (!isPinned(turn)) used += weigh(version);
    if (used > room && !isPinned(turn)) break;
    kept.push(version);
  }

  const removed = earlier.slice(0, earlier.length - kept.length);
  const lines = removed.filter((turn) => !isPinned(turn)).flatMap((turn) => ledgerLines(turn, plan.describe));
  return [
    ...removed.filter(isPinned).flat(),
    ...(lines.length > 0 ? [ledgerMessage(lines, ledgerLimit)] : []),
    ...kept.reverse().flat(),
    ...(unseen ?? []),
  ];
}
