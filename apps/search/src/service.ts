import { createWeb, type Web, type WebFailure, type WebReply } from "@understudy/web";
import type { Settings } from "./settings.js";

const MISSING_KEY: WebFailure = {
  ok: false,
  code: "TOOL_ERROR",
  message: "No API key. Set DS_API_KEY or DEEPSEEK_API_KEY in this server's environment, then restart it.",
};

const VARIABLE_HINTS: Partial<Record<WebFailure["code"], string>> = {
  STORE_QUOTA: "DS_RESULT_MAX_BYTES sets the quota.",
  STORE_IO: "DS_RESULT_DIR sets the folder.",
};

/** Adds the variable to change, which the packages beneath do not know. */
export function withHint<Outcome extends { ok: true } | WebFailure>(outcome: Outcome): Outcome {
  if (outcome.ok) return outcome;
  const hint = VARIABLE_HINTS[outcome.code];
  return hint ? { ...outcome, message: `${outcome.message} ${hint}` } : outcome;
}

/** The web package, with failures worded for this program's settings. Archived results can be read without a key. */
export function openService(settings: Settings): Web {
  const web = createWeb(settings);
  const withKey = async <Value>(call: () => Promise<WebReply<Value>>) =>
    settings.client.apiKey === "" ? MISSING_KEY : withHint(await call());
  return {
    ...web,
    search: (input, signal) => withKey(() => web.search(input, signal)),
    fetch: (input, signal) => withKey(() => web.fetch(input, signal)),
    balance: () => withKey(web.balance),
    read: async (input, signal) => withHint(await web.read(input, signal)),
    readWhole: async (id, offset) => withHint(await web.readWhole(id, offset)),
  };
}
