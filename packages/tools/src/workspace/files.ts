import type { CallOrder } from "@understudy/base";
import type { ChangeRecorder } from "@understudy/changes";
import type { PathPolicy, Redactor } from "@understudy/policy";
import type { OutputLimits } from "../options.js";

/** What the file tools of one workspace share. */
export interface Files {
  /** A real path. */
  root: string;
  /** Other absolute names by which a model may know the root. */
  rootAliases: readonly string[];
  /** Says that `root` is a private copy of `origin.root`, without its `borrowed` folders. */
  origin: { root: string; borrowed: readonly string[] } | undefined;
  paths: PathPolicy;
  redactor: Redactor;
  limits: OutputLimits;
  maxWriteBytes: number;
  recorder: ChangeRecorder | undefined;
  /** The version of each file as the model last saw it, by real path. */
  seen: Map<string, string>;
  order: CallOrder;
  env: Readonly<Record<string, string | undefined>>;
}
