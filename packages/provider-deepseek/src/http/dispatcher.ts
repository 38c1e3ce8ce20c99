import type { Dispatcher } from "undici";
import { permanent, type Result } from "./failure.js";

export type Environment = Readonly<Record<string, string | undefined>>;

const CONNECTION_OPTIONS = {
  // Long enough to outlast a test run between two turns. A shorter hint from the server wins.
  keepAliveTimeout: 300_000,
  // Keep-alive comments would defeat these, so each caller has a deadline of its own.
  headersTimeout: 0,
  bodyTimeout: 0,
};

/** A pool opens a connection only when all the others are busy: one for a job, and no queue for parallel ones. */
export async function openDispatcher(url: URL, env: Environment): Promise<Result<{ dispatcher: Dispatcher }>> {
  const names = url.protocol === "https:" ? ["https_proxy", "http_proxy", "all_proxy"] : ["http_proxy", "all_proxy"];
  const variable = names.flatMap((name) => [name, name.toUpperCase()]).find((name) => env[name]?.trim());
  if (!variable) {
    const { Pool } = await import("./pool.js");
    return { ok: true, dispatcher: new Pool(url.origin, CONNECTION_OPTIONS) };
  }
  const { openProxyDispatcher } = await import("./proxy-dispatcher.js");
  const noProxy = env.no_proxy || env.NO_PROXY || "";
  const dispatcher = openProxyDispatcher(env[variable] ?? "", noProxy, CONNECTION_OPTIONS);
  if (dispatcher) return { ok: true, dispatcher };
  // The value may hold a password, so it is not repeated.
  return permanent("invalid_settings", `${variable} is not an http, https or socks5 proxy URL. Correct or unset it.`);
}
