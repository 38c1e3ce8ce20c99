import { setImmediate } from "node:timers/promises";
import type { Environment } from "@understudy/base";
import { baseUrlSchema, DEFAULT_BASE_URL } from "../options.js";
import { chooseProxy, type ProxyChoice } from "../transport/choose-proxy.js";
import { openDirect } from "../transport/direct.js";
import type { Transport } from "../transport/transport.js";
import { exchange, type HttpOutcome, type Receiver } from "./exchange.js";
import { explainEmbeddedError, explainError } from "./explain-error.js";
import { type ApiFailure, type ApiOutcome, aborted, permanent } from "./failure.js";

export interface ClientOptions {
  /** With or without `/v1` or a trailing slash. */
  baseUrl?: string;
  apiKey: string;
  /** Where the proxy variables are read. */
  env?: Environment;
}

export interface ApiRequest extends Receiver {
  /** Relative to the base URL less its `/v1`. */
  path: string;
  /** The route is under `/v1` on some endpoints and not on others. */
  versioned?: boolean;
  /** JSON, which makes the request a POST. */
  body?: Buffer | string;
}

export interface Client {
  /** One attempt. Any status but 2xx is a failure. */
  send(request: ApiRequest): Promise<ApiOutcome<{ text: string }>>;
  /** Explains an `error` object that came under status 200. */
  explain(error: unknown): ApiFailure;
  /** Adds to a final failure that the request went through a proxy, if it did. */
  mentionProxy(failure: ApiFailure): ApiFailure;
  /** Drops every connection, and with them the requests under way. */
  close(): Promise<void>;
}

/** Connects on first use. Bad settings come back as the failure of each request. */
export function createClient({ baseUrl = DEFAULT_BASE_URL, apiKey, env = {} }: ClientOptions): Client {
  const key = apiKey.trim();
  const explain = (error: unknown) => explainEmbeddedError(error, key);
  const problem = checkSettings(baseUrl.trim(), key);
  const unusable = (message: string): Client => ({
    send: async () => permanent("invalid_settings", message),
    explain,
    mentionProxy: (failure) => failure,
    close: async () => {},
  });
  if (problem) return unusable(problem);
  const url = new URL(baseUrl);
  const route = chooseProxy(url, env);
  if (!route.ok) return unusable(route.message);
  const { proxy } = route;

  const basePath = url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  const root = basePath.replace(/\/v1$/, "");
  let version = basePath.slice(root.length);
  let versionConfirmed = false;
  // It loads while the caller gets on with its other preparations.
  const opening = openTransport(url, proxy);
  let closed = false;

  async function ask(request: ApiRequest, prefix: string): Promise<HttpOutcome> {
    // The pool frees a connection just after its reply ends; asking sooner would open a second one.
    const [transport] = await Promise.all([opening, setImmediate()]);
    if (closed) return aborted();
    const { body } = request;
    const headers = {
      authorization: `Bearer ${key}`,
      "accept-encoding": "identity",
      "user-agent": "understudy",
      ...(body !== undefined && { "content-type": "application/json" }),
    };
    const path = `${root}${prefix}${request.path}${url.search}`;
    const method = body === undefined ? "GET" : "POST";
    const answer = await exchange(transport, { origin: url.origin, path, method, headers, body }, request);
    return closed && !answer.ok ? aborted() : answer;
  }

  async function askEitherVersion(request: ApiRequest): Promise<HttpOutcome> {
    const otherVersion = version ? "" : "/v1";
    const confirmed = versionConfirmed;
    const answer = await ask(request, version);
    if (!answer.ok) return answer;
    versionConfirmed ||= answer.status < 300;
    // A 404 about the model or its providers shows that the route was right.
    if (answer.status !== 404 || confirmed || /\bmodel\b|no endpoints|no allowed providers/i.test(answer.text))
      return answer;
    const other = await ask(request, otherVersion);
    if (other.ok && other.status < 300) version = otherVersion;
    return other;
  }

  return {
    async send(request) {
      const answer = await (request.versioned ? askEitherVersion(request) : ask(request, ""));
      if (!answer.ok || answer.status < 300) return answer;
      return { ...explainError(answer.status, answer.text, key), retryAfterMs: parseRetryAfter(answer.retryAfter) };
    },
    explain,
    mentionProxy(failure) {
      if (!proxy || failure.code === "aborted") return failure;
      const note = `The request went through the proxy ${proxy.url.host}, from ${proxy.variable}; NO_PROXY=${url.hostname} bypasses it.`;
      return { ...failure, message: `${failure.message} ${note}` };
    },
    async close() {
      closed = true;
      await (await opening).close();
    },
  };
}

async function openTransport(url: URL, proxy: ProxyChoice | undefined): Promise<Transport> {
  return proxy ? (await import("../transport/proxied.js")).openProxied(url, proxy.url) : openDirect(url);
}

function checkSettings(baseUrl: string, key: string): string | undefined {
  const [issue] = baseUrlSchema.safeParse(baseUrl).error?.issues ?? [];
  if (issue) return `The base URL ${issue.message}.`;
  if (key === "") return "The API key is empty. Set it to a key from your DeepSeek account.";
  const position = key.search(/[^!-~]/) + 1;
  if (position === 0) return undefined;
  return `The API key has a space, a line break or a non-ASCII character at position ${position}. Copy it again.`;
}

/** The header holds either seconds or a date. */
function parseRetryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const milliseconds = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return milliseconds > 0 ? milliseconds : undefined;
}
