import { delimiter, dirname, join } from "node:path";
import type { Environment } from "@understudy/base";
import { searchPathOf } from "@understudy/base";
import { childEnvironment } from "@understudy/policy";
import type { Site } from "../layer/surroundings.js";
import type { CommandOptions } from "../options.js";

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

export function commandEnvironment(spec: {
  env: Environment;
  options: CommandOptions;
  /** Absent when commands run unconfined. */
  site?: Site;
  /** The `bin` folder of the project's virtual environment. */
  virtualBin?: string;
}): Record<string, string> {
  const { env, options, site, virtualBin } = spec;
  const { Path: _windowsSpelling, ...child } = childEnvironment(env, { pass: options.pass_env });
  child.PATH = [virtualBin ?? [], searchPathOf(env)].flat().join(delimiter);
  if (virtualBin) child.VIRTUAL_ENV = dirname(virtualBin);
  if (site) for (const name of HOME_BOUND) delete child[name];
  const passed = options.pass_env.flatMap((name) => (name !== "PATH" && env[name] ? [[name, env[name]]] : []));
  return {
    ...child,
    CI: "1",
    UV_NO_SYNC: "1",
    ...(site && confinedVariables(site)),
    ...(site && !options.allow_network && OFFLINE),
    ...Object.fromEntries(passed),
  };
}

function confinedVariables({ scratch, variables }: Site): Record<string, string> {
  const { home, temporary } = scratch;
  const forWindows = { USERPROFILE: home, APPDATA: join(home, "Roaming"), LOCALAPPDATA: join(home, "Local") };
  return {
    ...variables,
    ...(process.platform === "win32" && forWindows),
    HOME: home,
    GRADLE_USER_HOME: join(home, ".gradle"),
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    // Git gives up on a system config that exists but cannot be read.
    GIT_CONFIG_NOSYSTEM: "1",
  };
}
