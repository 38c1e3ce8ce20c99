import { createLogger, serveTools } from "@understudy/mcp-kit";
import type { Web } from "@understudy/web";
import manifest from "../package.json" with { type: "json" };
import { type Environment, readSettings } from "./settings.js";
import { createTools, INSTRUCTIONS } from "./tools.js";

/** Late enough that the host has had its answer to `tools/list`. */
const FIRST_SWEEP_MS = 300;
const SWEEP_EVERY_MS = 3_600_000;

export function serve(env: Environment): void {
  const read = readSettings(env);
  if (!read.ok) {
    process.stderr.write(`deepseek-search-mcp cannot start.\n${read.problems.join("\n")}\n`);
    process.exitCode = 1;
    return;
  }
  const { settings } = read;
  const logger = createLogger({ secrets: [settings.client.apiKey] });
  let opened: Promise<Web> | undefined;
  const web = () => (opened ??= import("./service.js").then(({ openService }) => openService(settings)));
  const sweep = async () => {
    const swept = await (await web()).archive.sweep();
    if (!swept.ok) logger.log("WARNING", "sweep_failed", { code: swept.code, message: swept.message });
  };
  serveTools({
    name: "deepseek-search",
    version: manifest.version,
    instructions: INSTRUCTIONS,
    tools: createTools(settings.options, web),
    logger,
    onExit: async () => (await opened)?.close(),
  });
  setTimeout(sweep, FIRST_SWEEP_MS).unref();
  setInterval(sweep, SWEEP_EVERY_MS).unref();
}
