import type { Environment } from "@understudy/base";
import type { PathPolicy, Redactor } from "@understudy/policy";
import type { Confinement } from "../backends/confinement.js";
import type { CommandOptions } from "../options.js";

export interface LayersSpec {
  confinement: Confinement;
  /** The workspace. */
  root: string;
  /** Speaks of paths from `root`. */
  paths: PathPolicy;
  redactor: Redactor;
  options: CommandOptions;
  /** The server's own. */
  env: Environment;
  /** Private, kept between jobs and shared by server processes. Holds layers, kept mirrors and build caches. */
  stateFolder: string;
}
