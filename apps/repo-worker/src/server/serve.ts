import { createLogger, serveTools } from "@understudy/mcp-kit";
import manifest from "../../package.json" with { type: "json" };
import type { Handlers } from "./handlers.js";
import { INSTRUCTIONS } from "./instructions.js";
import { defineTools } from "./tools.js";

/** Long enough for a host's opening requests to be answered first. */
const WARM_UP_DELAY_MS = 250;

export function serve(): void {
  const logger = createLogger();
  let handlers: Promise<Handlers> | undefined;
  const load = () => {
    handlers ??= import("./handlers.js").then(({ createHandlers }) => createHandlers(logger));
    return handlers;
  };
  serveTools({
    name: "deepseek-repo-mcp",
    version: manifest.version,
    instructions: INSTRUCTIONS,
    tools: defineTools(load),
    logger,
    onExit: async () => (await handlers)?.close(),
  });
  // Faults in the settings are logged at start-up, and the first call finds the engine ready.
  setTimeout(() => load().catch(() => {}), WARM_UP_DELAY_MS);
}
