import type { Task, Turn } from "../../harness/model.js";

export const TEST_PASSED = /pass 1/;
export const SUM_FOUND = /sum\.js/;

/** The same steps, in one agent's own tools. */
export interface Dialect {
  grep: Turn;
  read(path: string, yields: RegExp): Turn;
  edit: Turn;
  test: Turn;
  finish: Turn;
}

export interface Agent {
  dialect: Dialect;
  /** Any process that it starts for the task is started through `prefix`. */
  perform(task: Task, prefix: string[]): Promise<unknown>;
}
