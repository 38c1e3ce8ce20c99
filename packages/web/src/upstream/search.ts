import type { SearchResult, WebApi } from "@understudy/provider-deepseek/web";
import { domainOf } from "../arguments/domains.js";
import { openingWords } from "../arguments/opening-words.js";
import { type CleanResult, cleanResults } from "../clean/search-results.js";
import { SEARCH_QUERY_CHARS } from "../options.js";
import { upstreamFailure, type WebReply } from "../reply.js";
import type { SearchInput } from "../schemas.js";
import type { Request } from "./answers.js";
import { savedPageLabel } from "./fetch.js";
import { planSearch } from "./search-plan.js";

/** What is archived of a search. `unrelated` when upstream scores every result as it scores those for gibberish. */
export type Found = { results: CleanResult[]; unrelated?: true; note?: string };

const MOST_RESULTS = 50;
/** Upstream's scores run to 3. Weak results get about 1, and those for gibberish about 0.2. */
const RELATED_SCORE = 0.5;
const ALL_EXCLUDED = "Nothing was searched: each of include_domains is excluded, or on the user's block list.";

export function searchRequest(api: WebApi, input: SearchInput, blocked: readonly string[]): Request {
  const { query, count, localization, include_domains: named = [] } = input;
  const exclude = [...new Set([...(input.exclude_domains ?? []), ...blocked])];
  const include = named.filter((domain) => !domainOf(domain, exclude));
  const question = input.question?.trim() ?? "";
  const fields = {
    need_content: input.need_content || question !== "",
    // Upstream refuses a blank value, where a model means "none".
    ori_question: input.ori_question?.trim() || openingWords(question, SEARCH_QUERY_CHARS) || undefined,
    localization: localization || undefined,
  };
  const isWanted = ({ url }: SearchResult) =>
    !domainOf(url.trim(), exclude) && (include.length === 0 || domainOf(url.trim(), include));

  async function ask(signal: AbortSignal): Promise<WebReply<Found>> {
    if (named.length > 0 && include.length === 0) return { ok: true, value: { results: [], note: ALL_EXCLUDED } };
    const plan = planSearch(query, { include, exclude });
    const replies = await Promise.all(
      plan.queries.map((sent) =>
        api.search({ query: sent, count: plan.isExact ? count : MOST_RESULTS, ...fields }, signal),
      ),
    );
    const failed = replies.find((reply) => !reply.ok);
    if (failed && replies.every((reply) => !reply.ok)) return upstreamFailure(failed);
    const all = replies.flatMap((reply) => (reply.ok ? reply.results : []));
    const wanted = all.filter(isWanted);
    if (replies.length > 1) wanted.sort((a, b) => (b.rerank_score ?? 0) - (a.rerank_score ?? 0));
    const unrelated = wanted.length > 0 && wanted.every(({ rerank_score }) => (rerank_score ?? 1) < RELATED_SCORE);
    const note = [
      plan.note,
      failed && `Some of the domains could not be searched (${failed.code}); refresh tries again.`,
      all.length > 0 && wanted.length === 0 && "Every result was on a domain that is excluded or not included.",
    ]
      .filter(Boolean)
      .join(" ");
    const results = cleanResults(wanted).slice(0, count);
    return { ok: true, value: { results, ...(unrelated && { unrelated }), ...(note && { note }) } };
  }

  return {
    tool: "search",
    identity: { query, count, named, exclude, ...fields },
    refresh: input.refresh,
    ask,
    labelsOf: (found) => (found as Found).results.flatMap(({ url, content }) => (content ? savedPageLabel(url) : [])),
  };
}
