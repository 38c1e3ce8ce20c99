import type { Stats } from "node:fs";
import type { CallOrder } from "@understudy/base";
import type { Journal, Tree } from "@understudy/changes";
import type { PathPolicy, Redactor } from "@understudy/policy";
import type { OutputLimits } from "../options.js";
import type { Memory } from "./memory.js";
import type { Repository } from "./repository.js";

export interface SecretFiles {
  /** Resolves once the redactor knows their values. Await it before masking anything from the workspace. */
  catchUp(): Promise<void>;
  /** Whether this is one of them, under whatever name. */
  includes(file: Stats): boolean;
}

/** What the file tools of one workspace share. */
export interface Files {
  /** A real path. */
  root: string;
  /** Other absolute names by which a model may know the root. */
  rootAliases: readonly string[];
  /** The root's files, or an isolated job's draft of them. */
  tree: Tree;
  /** Makes every write. */
  journal: Journal;
  /** How many were made, and why some could not be saved. A model cannot mend that, so its operator must hear of it. */
  writes: { count: number; failures: Set<string> };
  paths: PathPolicy;
  redactor: Redactor;
  limits: OutputLimits;
  maxWriteBytes: number;
  /** The version of each file as the model last saw it, by real path. */
  seen: Map<string, string>;
  memory: Memory;
  secretFiles: SecretFiles;
  repository: Repository | undefined;
  order: CallOrder;
  env: Readonly<Record<string, string | undefined>>;
}
