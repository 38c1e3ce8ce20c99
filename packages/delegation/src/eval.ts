export { type EvalProgress, type EvalRequest, type EvalWatcher, evaluate } from "./eval/evaluate.js";
export type { EvalReport, SkippedCommit, TaskResult } from "./eval/report.js";
