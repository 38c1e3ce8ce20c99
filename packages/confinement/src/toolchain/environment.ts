import { delimiter, join } from "node:path";
import type { Environment } from "@understudy/base";
import { searchPathOf } from "@understudy/base";
import { childEnvironment } from "@understudy/policy";
import type { CommandOptions } from "../options.js";
import { cacheVariables } from "./build-caches.js";
import type { Activation } from "./program.js";

/** They point into the real home folder, which confined commands cannot write. */
const HOME_BOUND = ["XDG_CACHE_HOME", "XDG_DATA_HOME"];

/** Otherwise these tools would spend a minute on retries before they said that the network is closed. */
const OFFLINE = {
  npm_config_offline: "true",
  COREPACK_ENABLE_NETWORK: "0",
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
  PIP_NO_INDEX: "1",
  UV_OFFLINE: "1",
};

/**
 * Maven notes the repository that each download came from, and refuses one from a mirror that its settings do not name.
 * Those hold passwords and stay closed, so it is sent to look for its notes under another name. One for Maven 3, one for 4.
 */
const MAVEN_OPTS = ["enhancedLocalRepository", "lrm.enhanced"]
  .map((prefix) => `-Daether.${prefix}.trackingFilename=_confined.repositories`)
  .join(" ");

/** Where a confined command keeps things, as it sees them. */
export interface ConfinedFolders {
  home: string;
  buildCache: string;
  /** The real places of the user's tool homes. */
  variables: Record<string, string>;
}

export function commandEnvironment(spec: {
  env: Environment;
  options: CommandOptions;
  activation: Activation;
  temporary: string;
  /** Absent when commands run unconfined. */
  confined?: ConfinedFolders;
}): Record<string, string> {
  const { env, options, activation, temporary, confined } = spec;
  const { Path: _windowsSpelling, ...child } = childEnvironment(env, { pass: options.pass_env });
  child.PATH = [...activation.folders, ...searchPathOf(env)].join(delimiter);
  if (activation.virtualEnvironment) child.VIRTUAL_ENV = activation.virtualEnvironment;
  if (confined) for (const name of HOME_BOUND) delete child[name];
  const passed = options.pass_env.flatMap((name) => (name !== "PATH" && env[name] ? [[name, env[name]]] : []));
  return {
    ...child,
    CI: "1",
    UV_NO_SYNC: "1",
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    ...(confined && confinedVariables(confined)),
    ...(confined && !options.allow_network && OFFLINE),
    ...Object.fromEntries(passed),
  };
}

function confinedVariables({ home, buildCache, variables }: ConfinedFolders): Record<string, string> {
  return {
    ...variables,
    HOME: home,
    ...cacheVariables(buildCache),
    // Gradle takes from there what the user has downloaded, and keeps the rest in its own home.
    ...(variables.GRADLE_USER_HOME && { GRADLE_RO_DEP_CACHE: join(variables.GRADLE_USER_HOME, "caches") }),
    MAVEN_OPTS,
    // Git gives up on a system config that exists but cannot be read.
    GIT_CONFIG_NOSYSTEM: "1",
  };
}
