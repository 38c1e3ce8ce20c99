import type { PathPolicy, Redactor } from "@understudy/policy";
import type { OutputLimits } from "../options.js";
import type { Ripgrep } from "../search/ripgrep.js";
import type { CallOrder } from "./call-order.js";
import type { ChangeRecorder } from "./recorder.js";

/** What the file tools of one workspace share. */
export interface Files {
  /** A real path. */
  root: string;
  /** Other absolute names by which a model may know the root. */
  rootAliases: readonly string[];
  /** A private copy belongs to no repository that happens to enclose it. */
  isCopy: boolean;
  paths: PathPolicy;
  redactor: Redactor;
  limits: OutputLimits;
  maxWriteBytes: number;
  recorder: ChangeRecorder | undefined;
  /** The version of each file as the model last saw it, by real path. */
  seen: Map<string, string>;
  order: CallOrder;
  ripgrep: Ripgrep;
}
