import { isIP } from "node:net";
import type { WebEndpoint } from "./endpoint.js";
import { type SearchBody, type SearchHit, searchBodySchema, type WebOptions } from "./options.js";

export function searchEndpoint({ search, pages }: WebOptions): WebEndpoint<SearchBody> {
  return {
    schema: searchBodySchema,
    check: ({ query, count = 10, ori_question, localization }) =>
      checkText("query", query) ??
      (count < 1 || count > 50 ? "'count' must be between 1 and 50" : undefined) ??
      (ori_question == null ? undefined : checkText("ori_question", ori_question)) ??
      (localization && !isIP(localization) ? "'localization' must be an IP address" : undefined),
    async answer(body) {
      const hits = typeof search === "function" ? await search(body) : (search ?? matchingPages(pages, body.query));
      return { results: hits.slice(0, body.count ?? 10).map((hit, rank) => toResult(hit, rank, body.need_content)) };
    },
  };
}

function checkText(field: string, text: string): string | undefined {
  if (text.trim() === "") return `'${field}' must not be empty`;
  return [...text].length > 128 ? `'${field}' must be at most 128 characters` : undefined;
}

function matchingPages(pages: WebOptions["pages"], query: string): SearchHit[] {
  const words = query.toLowerCase().trim().split(/\s+/);
  return Object.entries(typeof pages === "object" ? pages : {})
    .filter(([, page]) => words.some((word) => `${page.title} ${page.content}`.toLowerCase().includes(word)))
    .map(([url, page]) => ({ url, ...page }));
}

function toResult(hit: SearchHit, rank: number, needContent = false): SearchHit {
  const content = typeof hit.content === "string" ? hit.content : "";
  const host = typeof hit.url === "string" && URL.canParse(hit.url) ? new URL(hit.url).hostname : null;
  return {
    title: "",
    site_name: host,
    site_icon: host && `https://cdn.deepseek.com/site-icons/${host}`,
    authority: 2,
    rerank_score: 2.5 - rank * 0.02,
    date: null,
    url: "",
    summary: content.slice(0, 1500).toWellFormed(),
    snippet: content.slice(0, 200).toWellFormed(),
    ...hit,
    content: needContent ? content : "",
  };
}
