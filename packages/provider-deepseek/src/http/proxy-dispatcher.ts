import { type Dispatcher, EnvHttpProxyAgent, type Pool } from "undici";

/** Returns nothing when `address` is no proxy URL. */
export function openProxyDispatcher(address: string, noProxy: string, options: Pool.Options): Dispatcher | undefined {
  // As in curl, a bare `host:port` means HTTP. Undici's SOCKS5 always lets the proxy resolve names, as `socks5h` asks.
  const proxy = address.includes("://") ? address.trim().replace(/^socks5h:/i, "socks5:") : `http://${address.trim()}`;
  if (!/^(https?|socks5?):/i.test(proxy)) return undefined;
  try {
    // Each variable is given, or the agent would read it from the process. Plain HTTP is forwarded and not tunnelled,
    // since most proxies allow a tunnel only to port 443.
    return new EnvHttpProxyAgent({ ...options, httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false });
  } catch {
    return undefined;
  }
}
