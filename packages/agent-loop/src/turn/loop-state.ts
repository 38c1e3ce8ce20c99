import { type Deadline, startDeadline } from "../budget/deadline.js";
import { Meter } from "../budget/meter.js";
import { createToolbox, type Toolbox } from "../calls/toolbox.js";
import { Conversation } from "../context/conversation.js";
import type { LoopEvent } from "../events.js";
import type { Model } from "../model.js";
import { loopBudgetsSchema } from "../options.js";
import type { LoopSpec, LoopStop } from "../spec.js";
import { RepeatGuard } from "./repeats.js";

/** The parts of one run of the loop. */
export interface LoopState {
  model: Model;
  toolbox: Toolbox;
  conversation: Conversation;
  deadline: Deadline;
  meter: Meter;
  repeats: RepeatGuard;
  emit(event: LoopEvent): void;
  /** The stop to report once the deadline has passed. */
  interruption(): LoopStop;
}

export function startLoop<Report>(spec: LoopSpec<Report>): LoopState {
  // Callers may hand over a wider settings object.
  const given = Object.entries(spec.budgets ?? {}).filter(([name]) => name in loopBudgetsSchema.shape);
  const budgets = loopBudgetsSchema.parse(Object.fromEntries(given));
  const emit = (event: LoopEvent) => spec.onEvent?.(event);
  const toolbox = createToolbox(spec.tools, spec.finish);
  const conversation = new Conversation(spec.messages, toolbox, budgets, emit);
  const deadline = startDeadline(budgets.max_wall_seconds, spec.signal);
  const meter = new Meter(budgets, deadline.elapsedSeconds, spec.otherCostUsd);
  const interruption = (): LoopStop =>
    spec.signal?.aborted ? { kind: "cancelled" } : meter.stop("max_wall_seconds", true);
  return { model: spec.model, toolbox, conversation, deadline, meter, repeats: new RepeatGuard(), emit, interruption };
}
