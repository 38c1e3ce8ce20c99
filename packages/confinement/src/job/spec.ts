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
  /** Takes over deleting the closed layers' files, which can take seconds and which nothing else depends on. */
  postpone?: ((deletion: () => Promise<void>) => void) | undefined;
}
