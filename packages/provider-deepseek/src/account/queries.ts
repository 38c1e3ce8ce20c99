import type { Client } from "../http/client.js";
import { type ApiOutcome, notTheApi } from "../http/failure.js";
import { fieldsOf, stringOf } from "../http/json.js";
import { requestJson } from "../http/request-json.js";

export interface Balance {
  /** Whether the balance is enough for API calls. */
  available: boolean;
  /** `total` is a decimal string such as `110.00`. */
  balances: { currency: string; total: string }[];
}

/** Both queries are free and serve as checks, for which a quick answer matters more than persistence. */
const QUICK = { timeoutSeconds: 15, retriesFor: () => 1 };

export function listModels(client: Client, signal?: AbortSignal): Promise<ApiOutcome<{ models: string[] }>> {
  return requestJson<{ models: string[] }>(client, {
    ...QUICK,
    path: "/models",
    versioned: true,
    signal,
    read: ({ data }) =>
      Array.isArray(data)
        ? { ok: true, models: data.map((entry) => stringOf(fieldsOf(entry).id)).filter(Boolean) }
        : notTheApi(),
  });
}

/** Only DeepSeek has this route; other endpoints give `not_found`. */
export function getBalance(client: Client, signal?: AbortSignal): Promise<ApiOutcome<Balance>> {
  return requestJson<Balance>(client, {
    ...QUICK,
    path: "/user/balance",
    signal,
    read({ is_available, balance_infos }) {
      if (typeof is_available !== "boolean" || !Array.isArray(balance_infos)) return notTheApi();
      const balances = balance_infos
        .map(fieldsOf)
        .map((info) => ({ currency: stringOf(info.currency), total: stringOf(info.total_balance) }));
      return { ok: true, available: is_available, balances };
    },
  });
}
