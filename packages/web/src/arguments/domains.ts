import { unescape as decodePercents } from "node:querystring";
import * as z from "zod";

const HOST = /^(?:[a-z\d_][a-z\d_-]*\.)*[a-z\d_][a-z\d_-]*$/;
/** `reddit` would be taken for a top-level domain, and match nothing. `gov` and `.museum` are meant as such. */
const BARE_NAME = /^(?!localhost$)[a-z\d_-]{4,}$/i;

const hostOf = ({ hostname }: URL) => hostname.replace(/\.+$/, "");

/** A path as servers read it, so that `/%64ocs`, `//docs` and `/Docs/` are all `/docs/`. */
const folderOf = (path: string) => `/${decodePercents(path)}/`.replace(/\/+/g, "/").toLowerCase();

/** A host with an optional path, from any way of writing it: `A.com`, `*.a.com`, `https://a.com/docs/`. */
function toDomain(written: string): string | undefined {
  const address = `https://${written.replace(/^(?:site:)?(?:(?:https?|\*):\/\/)?\*?\.?/i, "")}`;
  if (BARE_NAME.test(written) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  const path = url.pathname.replace(/\/\*{0,2}$/, "");
  return HOST.test(hostOf(url)) && url.username === "" && !path.includes("*") ? hostOf(url) + path : undefined;
}

const split = (list: string) => list.split(/[\s,;，；"'[\]]+/).filter(Boolean);

/** A list of domains. Each item, or a string in place of the list, may name several. */
function listOf(read: (written: string) => string | undefined) {
  return z.preprocess(
    (value) => (typeof value === "string" ? [value] : value),
    z
      .array(z.string())
      .transform((items, context) => {
        const domains = items.flatMap(split).map(read);
        if (domains.includes(undefined)) context.addIssue("must name domains, such as example.com or example.com/docs");
        return [...new Set(domains.filter((domain) => domain !== undefined))];
      })
      .pipe(z.array(z.string())),
  );
}

export const includedDomainsSchema = listOf(toDomain);
/** Other tools write an exclusion as `-a.com` or `-site:a.com`. In a list to include, that is refused. */
export const excludedDomainsSchema = listOf((written) => toDomain(written.replace(/^-/, "")));

/** The first of `domains` that holds the URL. A domain holds its subdomains, and `www.` makes no difference. */
export function domainOf(url: string, domains: readonly string[]): string | undefined {
  const address = /^[a-z]+:\/\//i.test(url) ? url : `https://${url}`;
  if (domains.length === 0 || !URL.canParse(address)) return undefined;
  const parsed = new URL(address);
  const [host, folder] = [hostOf(parsed), folderOf(parsed.pathname)];
  return domains.find((domain) => {
    const [name = ""] = domain.split("/", 1);
    const isOnHost = host === name || host.endsWith(`.${name}`) || `www.${host}` === name;
    return isOnHost && folder.startsWith(folderOf(domain.slice(name.length)));
  });
}
