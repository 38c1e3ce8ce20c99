import type { Web } from "@understudy/web";
import { openService, withHint } from "../service.js";
import { type Environment, readSettings, type Settings } from "../settings.js";

export type Finding = { name: string; ok: boolean; detail: string };

const NEARLY_FULL = 0.99;

/** Looks at the settings, the key and the archive. Only with `live` does it use the network, for a free request. */
export async function diagnose(env: Environment, live: boolean): Promise<Finding[]> {
  const read = readSettings(env);
  if (!read.ok) return read.problems.map((detail) => ({ name: "settings", ok: false, detail }));
  const { settings } = read;
  const web = openService(settings);
  const key = checkKey(settings.client.apiKey, env);
  const findings = [
    { name: "settings", ok: true, detail: `Requests go to ${new URL(settings.client.baseUrl).origin}.` },
    key,
    await checkArchive(web, settings),
    ...(live && key.ok ? [await checkBalance(web)] : []),
  ];
  await web.close();
  return findings;
}

function checkKey(key: string, env: Environment): Finding {
  const variable = env.DS_API_KEY?.trim() ? "DS_API_KEY" : "DEEPSEEK_API_KEY";
  const finding = (ok: boolean, detail: string) => ({ name: "key", ok, detail });
  if (key === "") return finding(false, "Not set. Set DS_API_KEY or DEEPSEEK_API_KEY; no .env file is read.");
  if (/^\$|^["']|[^!-~]/.test(key)) {
    return finding(
      false,
      `${variable} holds a quote, a space, an unexpanded $variable or the like. Copy the key again.`,
    );
  }
  return finding(true, `Set in ${variable}.`);
}

async function checkArchive(web: Web, { store }: Settings): Promise<Finding> {
  const checked = withHint(await web.archive.check());
  if (!checked.ok) return { name: "archive", ok: false, detail: checked.message };
  const hasRoom = checked.usedBytes < store.max_bytes * NEARLY_FULL;
  const usage = `${store.folder} is writable; ${checked.usedBytes} of ${store.max_bytes} bytes are in use.`;
  return {
    name: "archive",
    ok: hasRoom,
    detail: hasRoom ? usage : `${usage} Raise DS_RESULT_MAX_BYTES or delete results.`,
  };
}

async function checkBalance(web: Web): Promise<Finding> {
  const balance = await web.balance();
  if (!balance.ok) return { name: "balance", ok: false, detail: balance.message };
  const { available, balances } = balance.value;
  const amounts = balances.map(({ total, currency }) => `${total} ${currency}`).join(", ");
  return {
    name: "balance",
    ok: available,
    detail: available ? amounts : `${amounts} is not enough. Top up the account.`,
  };
}
