import { dirname, join } from "node:path";
import envPaths from "env-paths";

export function platformFolders() {
  const { config, data, log } = envPaths("deepseek-mcp", { suffix: "" });
  // On Windows the library adds a `Config` level; on Linux its `log` folder is XDG_STATE_HOME.
  return {
    configFile: join(process.platform === "win32" ? dirname(config) : config, "config.json"),
    stateDir: process.platform === "linux" ? log : data,
  };
}
