import { type Deadline, withinSeconds } from "../budget/deadline.js";
import type { Meter } from "../budget/meter.js";
import type { CallFacts, LoopEvent } from "../events.js";
import type { ToolResult } from "../tool.js";
import { executeTool } from "./call-tool.js";
import type { PreparedCall } from "./toolbox.js";

export interface AnsweredCall {
  prepared: PreparedCall;
  result: ToolResult;
}

export interface BatchContext {
  /** Only the finishing tool may run. */
  closing: boolean;
  meter: Pick<Meter, "takeCall" | "secondsForWork">;
  deadline: Deadline;
  emit(event: LoopEvent): void;
}

export interface Batch {
  /** One answer for each call, in the model's order. */
  answers: AnsweredCall[];
  refusedWork: boolean;
  /** The result of the finishing call, when it was accepted. */
  finished?: ToolResult;
}

const OVER_BUDGET = "over_budget";
const LAST_TURN = { text: "Not run: this was the last turn of the job.", error: OVER_BUDGET };
const NO_CALLS_LEFT = { text: "Not run: the job has used all its tool calls.", error: OVER_BUDGET };
const STOPPED = { text: "Not run: the job was stopped.", error: "stopped" };
const ABANDONED = { text: "The job was stopped while this call ran. Its effect is unknown.", error: "stopped" };
const ALREADY_FINISHED = { text: "Not run: another call of this turn ended the job.", error: "not_accepted" };
const UNSEEN_FAILURE = {
  text: "Not accepted: another call of this turn failed or was not run. Read its result, then finish.",
  error: "not_accepted",
};

const wentWrong = ({ error, unsuccessful }: ToolResult): boolean => error !== undefined || unsuccessful === true;

function factsOf(prepared: PreparedCall): CallFacts {
  const { id: callId, name } = prepared.call;
  if ("rejection" in prepared) return { callId, name, subject: "" };
  return { callId, name, subject: prepared.subject, input: prepared.input };
}

/** Neighbouring reads form one group. Every other call is a group of its own, so that it sees what came before. */
function groupReads(calls: readonly PreparedCall[]): PreparedCall[][] {
  const groups: PreparedCall[][] = [];
  for (const call of calls) {
    const last = groups.at(-1);
    if (call.kind === "read" && last?.[0]?.kind === "read") last.push(call);
    else groups.push([call]);
  }
  return groups;
}

async function answer(prepared: PreparedCall, context: BatchContext, objection?: ToolResult): Promise<AnsweredCall> {
  const { closing, deadline, meter, emit } = context;
  const isWork = prepared.kind !== "finish";
  if (deadline.passed()) return { prepared, result: STOPPED };
  if (closing && isWork) return { prepared, result: LAST_TURN };
  if ("rejection" in prepared) return { prepared, result: prepared.rejection };
  if (objection) return { prepared, result: objection };
  if (isWork && !meter.takeCall()) return { prepared, result: NO_CALLS_LEFT };
  emit({ type: "tool_started", ...factsOf(prepared) });
  const execute = (signal: AbortSignal) => executeTool(prepared.tool, prepared, { signal });
  const result = await deadline.run(async (signal) => {
    if (!isWork) return execute(signal);
    const { value, expired } = await withinSeconds(meter.secondsForWork(), signal, execute);
    const cutShort = expired && wentWrong(value);
    return cutShort ? { ...value, text: `${value.text}\n[The job is nearly out of time.]`, error: OVER_BUDGET } : value;
  });
  return { prepared, result: result ?? ABANDONED };
}

/** Answers every call of one turn, whatever happens. The finishing call goes last. */
export async function runBatch(calls: readonly PreparedCall[], context: BatchContext): Promise<Batch> {
  const answers: AnsweredCall[] = [];
  const record = (answered: AnsweredCall) => {
    const { prepared, result } = answered;
    answers.push(answered);
    context.emit({ type: "tool_finished", ...factsOf(prepared), result });
  };

  for (const group of groupReads(calls.filter((call) => call.kind !== "finish"))) {
    for (const answered of await Promise.all(group.map((call) => answer(call, context)))) record(answered);
  }

  const refusedWork = answers.some(({ result }) => result.error === OVER_BUDGET);
  const failed = answers.some(({ prepared, result }) => prepared.kind === "effect" && wentWrong(result));
  // On the closing turn there is no later chance, so the report is kept and `refusedWork` qualifies it.
  const objection = !context.closing && (failed || refusedWork) ? UNSEEN_FAILURE : undefined;
  let finished: ToolResult | undefined;
  for (const call of calls.filter(({ kind }) => kind === "finish").reverse()) {
    const answered = await answer(call, context, finished ? ALREADY_FINISHED : objection);
    record(answered);
    if (answered.result.error === undefined) finished = answered.result;
  }

  const position = new Map(calls.map((call, index) => [call, index]));
  answers.sort((a, b) => (position.get(a.prepared) ?? 0) - (position.get(b.prepared) ?? 0));
  return { answers, refusedWork, finished };
}
