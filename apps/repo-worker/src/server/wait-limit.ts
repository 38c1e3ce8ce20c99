import type { CallContext } from "@understudy/mcp-kit";

/** Each poll costs the host a turn, so wait as long as it is known to allow. Undefined is to the job's end. */
export function defaultWaitSeconds({ client, task }: CallContext): number | undefined {
  if (task || client === "claude-code") return undefined;
  // Codex ends a call at 300 seconds, and Cursor's command line at 60.
  return client === "codex-mcp-client" ? 285 : 50;
}
