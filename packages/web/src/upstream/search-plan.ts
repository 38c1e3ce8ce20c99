import { countCodePoints } from "@understudy/result-store/text";
import { openingWords } from "../arguments/opening-words.js";
import { SEARCH_QUERY_CHARS } from "../options.js";

export type DomainFilter = { include: readonly string[]; exclude: readonly string[] };

/** `isExact` when upstream is told of every domain. Otherwise it is asked for more results, to be filtered here. */
export type SearchPlan = { queries: string[]; isExact: boolean; note?: string };

/** Each is billed. */
const MAX_SEARCHES = 4;
const SHORTEST_QUERY = 40;

const fits = (query: string) => countCodePoints(query) <= SEARCH_QUERY_CHARS;

/** Upstream knows domains only as operators within its short query, so a long list takes several searches. */
export function planSearch(query: string, { include, exclude }: DomainFilter): SearchPlan {
  const room = SEARCH_QUERY_CHARS - Math.max(0, ...include.map((domain) => ` site:${domain}`.length));
  const words = countCodePoints(query) > room ? openingWords(query, Math.max(SHORTEST_QUERY, room)) : query;
  const narrowed: string[] = [];
  for (const domain of include) {
    const widened = `${narrowed.at(-1)} OR site:${domain}`;
    if (narrowed.length > 0 && fits(widened)) narrowed[narrowed.length - 1] = widened;
    else narrowed.push(`${words} site:${domain}`);
  }
  if (narrowed.length > MAX_SEARCHES || !narrowed.every(fits)) {
    const note = "include_domains is too long for the search engine, so an ordinary search was filtered. Name fewer.";
    return { queries: [query], isExact: false, note };
  }
  let isExact = true;
  const withExclusions = (start: string) =>
    exclude.reduce((sent, domain) => {
      const longer = `${sent} -site:${domain}`;
      isExact &&= fits(longer);
      return fits(longer) ? longer : sent;
    }, start);
  const queries = (include.length > 0 ? narrowed : [query]).map(withExclusions);
  return { queries, isExact, ...(words !== query && { note: `To fit the domains, the query was cut to: ${words}` }) };
}
