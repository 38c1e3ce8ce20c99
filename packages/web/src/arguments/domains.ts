import * as z from "zod";

const HOST = /^(?:[a-z\d_-]+\.)*[a-z\d_-]+$/;

/** A host with an optional path, from any way of writing it: `A.com`, `*.a.com`, `https://a.com/docs/`. */
function toDomain(written: string): string | undefined {
  const url = `https://${written.replace(/^(?:-?site:)?(?:https?:\/\/)?\*?\.?/i, "")}`;
  if (!URL.canParse(url)) return undefined;
  const { hostname, pathname, username } = new URL(url);
  const host = hostname.replace(/\.$/, "");
  return HOST.test(host) && username === "" ? host + pathname.replace(/\/\*?$/, "") : undefined;
}

const split = (list: string) => list.split(/[\s,;，；"'[\]]+/).filter(Boolean);

/** A list of domains. Each item, or a string in place of the list, may name several. */
export const domainsSchema = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z
    .array(z.string())
    .transform((items, context) => {
      const domains = items.flatMap(split).map(toDomain);
      if (domains.includes(undefined)) context.addIssue("must name domains, such as example.com or example.com/docs");
      return [...new Set(domains.filter((domain) => domain !== undefined))];
    })
    .pipe(z.array(z.string())),
);

/** The first of `domains` that holds the URL. A domain holds its subdomains, and `www.` makes no difference. */
export function domainOf(url: string, domains: readonly string[]): string | undefined {
  if (domains.length === 0 || !URL.canParse(url)) return undefined;
  const { hostname, pathname } = new URL(url);
  const host = hostname.replace(/\.$/, "");
  return domains.find((domain) => {
    const [name = "", ...folders] = domain.split("/");
    const isOnHost = host === name || host.endsWith(`.${name}`) || `www.${host}` === name;
    return isOnHost && `${pathname}/`.toLowerCase().startsWith(`${["", ...folders].join("/")}/`.toLowerCase());
  });
}
