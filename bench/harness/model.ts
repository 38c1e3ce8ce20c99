import assert from "node:assert/strict";
import type { ChatRequest, ReplyStep, Step } from "@understudy/deepseek-sim";
import { moduleMark, modulePath, SUM } from "./repository.js";

export type Turn = ReplyStep & {
  /** What the next request must show the model, or the step did not work. */
  yields?: RegExp;
};

export interface Task {
  objective: string;
  turns: Turn[];
  played: number;
  bytes: number;
  /** The simulator's own time, spent reading and checking the requests. */
  simulatorMs: number;
  repliedAt?: number;
  /** For each turn that has ended, the agent's time from its reply to the next request. */
  turnMs: number[];
  /** Called as each turn is asked for. A step that it returns takes that turn's place, once. */
  intercept?(turn: number): Step | undefined;
}

export const call = (name: string, input: object, yields?: RegExp): Turn => ({
  calls: [{ name, arguments: input }],
  yields,
});
export const FINISH = call("Finish", { status: "completed", summary: "Done." });
export const READ_SUM = call("Read", { file_path: SUM.path }, /export const sum/);
export const FIX_SUM = call("Edit", { file_path: SUM.path, old_string: SUM.broken, new_string: SUM.fixed });
export const readModule = (index: number) =>
  call("Read", { file_path: modulePath(index) }, new RegExp(moduleMark(index)));

/** Plays many tasks at once, telling them apart by a number in the objective. */
export function createModel() {
  const tasks: Task[] = [];
  return {
    assign(turns: Turn[], intercept?: Task["intercept"]): Task {
      const objective = `Fix the failing test of sum (ticket #${tasks.length}).`;
      const task = { objective, turns, intercept, played: 0, bytes: 0, simulatorMs: 0, turnMs: [] };
      tasks.push(task);
      return task;
    },
    script({ body: { messages }, bytes, at }: ChatRequest): Step {
      const asked = JSON.stringify(messages.filter(({ role }) => role === "user"));
      const task = tasks[Number([...asked.matchAll(/ticket #(\d+)/g)].at(-1)?.[1])];
      assert.ok(task, "The request names no task.");
      const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
      const yields = task.turns[task.played - 1]?.yields;
      if (yields && !task.intercept) assert.match(JSON.stringify(news), yields);
      const step = task.intercept?.(task.played) ?? task.turns[task.played++];
      assert.ok(step, `The task has no turn left to answer ${JSON.stringify(news)}`);
      task.bytes += bytes;
      if (task.repliedAt !== undefined) task.turnMs.push(at - task.repliedAt);
      task.repliedAt = performance.now();
      task.simulatorMs += task.repliedAt - at;
      return step;
    },
  };
}
