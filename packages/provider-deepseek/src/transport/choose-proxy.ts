import { BlockList, isIP } from "node:net";
import { type Environment, failure, type Outcome } from "@understudy/base";

export interface ProxyChoice {
  url: URL;
  /** The variable that named it. */
  variable: string;
}

/** A proxy would reach its own machine at these addresses, and not ours. */
const LOOPBACK = ["localhost", "127.0.0.0/8", "0.0.0.0", "::1"];
/** Chromium's `no_proxy` entry for sending even those through the proxy. */
const NOT_LOOPBACK = "<-loopback>";

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
const bareHost = (host: string) => host.toLowerCase().replace(/^\[|\]$|^\*?\.|\.$/g, "");

/** An entry is `*`, a domain with its sub-domains, an address or a CIDR range, and may end in a port. */
function covers(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const [, name = entry, port] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const host = bareHost(url.hostname);
  const [base = "", bits] = bareHost(name).split("/");
  if (!isIP(host) || !isIP(base)) return base !== "" && (host === base || host.endsWith(`.${base}`));
  const width = isIP(base) === 6 ? 128 : 32;
  const prefix = bits === undefined ? width : Number.parseInt(bits, 10);
  if (!(prefix >= 0 && prefix <= width)) return false;
  const range = new BlockList();
  range.addSubnet(base, prefix, familyOf(base));
  return range.check(host, familyOf(host));
}

function parseProxy(address: string): URL | undefined {
  // As in curl, a bare `host:port` means HTTP. Undici's SOCKS5 always lets the proxy resolve names, as `socks5h` asks.
  const text = address.includes("://") ? address.replace(/^socks5h:/i, "socks5:") : `http://${address}`;
  try {
    const url = new URL(text);
    // Throws for a `%` that starts no escape, as undici would later.
    decodeURIComponent(url.username + url.password);
    return /^(https?|socks5?):$/.test(url.protocol) && url.hostname ? url : undefined;
  } catch {
    return undefined;
  }
}

/** The proxy that the usual variables name for `url`, if they name one. */
export function chooseProxy(url: URL, env: Environment): Outcome<{ proxy?: ProxyChoice }, "invalid_settings"> {
  const names = url.protocol === "https:" ? ["https_proxy", "http_proxy", "all_proxy"] : ["http_proxy", "all_proxy"];
  const variable = names.flatMap((name) => [name, name.toUpperCase()]).find((name) => env[name]?.trim());
  if (!variable) return { ok: true };
  const listed = (env.no_proxy || env.NO_PROXY || "").split(/[\s,;]+/);
  const direct = listed.includes(NOT_LOOPBACK) ? listed : [...listed, ...LOOPBACK];
  if (direct.some((entry) => covers(entry, url))) return { ok: true };
  const proxy = parseProxy(env[variable]?.trim() ?? "");
  if (proxy) return { ok: true, proxy: { url: proxy, variable } };
  // The value may hold a password, so it is not repeated.
  return failure("invalid_settings", `${variable} is not an http, https or socks5 proxy URL. Correct or unset it.`);
}
