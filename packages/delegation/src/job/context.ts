import type { Model } from "@understudy/agent-loop";
import type { Environment } from "@understudy/base";
import type { ResultContext } from "../result/build.js";

/** What the server lends to each of its jobs. */
export interface JobContext extends ResultContext {
  /** The real path of the folder that jobs may work in. */
  root: string;
  /** When the operator named the root, a job neither moves to another worktree nor reads above it. */
  rootPinned: boolean;
  env: Environment;
  createModel(choice: { model: string; effort?: string }): Model;
}
