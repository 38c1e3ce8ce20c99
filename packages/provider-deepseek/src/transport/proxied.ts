import { ProxyAgent } from "undici";
import { CONNECT_TIMEOUT_MS, KEEP_ALIVE_MS, type Transport } from "./transport.js";

/** Undici brings what Node 20 lacks: forwarding, CONNECT tunnels, SOCKS5 and a proxy's credentials. */
export function openProxied(url: URL, proxy: URL): Transport {
  const agent = new ProxyAgent({
    uri: proxy.href,
    // Plain HTTP is forwarded and not tunnelled, since most proxies allow a tunnel only to port 443.
    proxyTunnel: false,
    connectTimeout: CONNECT_TIMEOUT_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return {
    request: (request) =>
      new Promise((resolve, reject) => {
        // Undici heeds the signal only once it is connected, and a proxy may never grant the tunnel.
        const cancel = () => reject(request.signal.reason);
        request.signal.addEventListener("abort", cancel);
        agent
          .request({ ...request, origin: url.origin })
          .then(resolve, reject)
          .finally(() => request.signal.removeEventListener("abort", cancel));
      }),
    close: () => agent.destroy(),
  };
}
