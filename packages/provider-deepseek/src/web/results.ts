import type { Fields } from "@understudy/base";
import { type ApiOutcome, notTheApi, permanent } from "../http/failure.js";
import { fieldsOf, stringOf } from "../http/json.js";

/** Upstream's fields under upstream's names. A missing or mistyped one is `""` or null. */
export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
  summary: string;
  /** Empty unless `need_content` was set. */
  content: string;
  site_name: string | null;
  /** RFC 3339; in practice midnight in Beijing, written in UTC. */
  date: string | null;
  rerank_score: number | null;
  authority: number | null;
}

export interface SearchResults {
  results: SearchResult[];
  /** How many entries were left out for want of a URL. */
  malformed: number;
}

export interface FetchedPage {
  title: string;
  /** As sent: the live service puts a backslash before every ASCII punctuation mark. */
  content: string;
}

export const NO_CONTENT =
  "The page gave no readable text: it may be missing, block crawlers, need a login, or be a PDF or an image. Try another URL, or search with `need_content`.";

export function readSearchResults({ results: entries }: Fields): ApiOutcome<SearchResults> {
  if (!Array.isArray(entries)) return notTheApi();
  const results = entries.map((entry) => toResult(fieldsOf(entry))).filter(({ url }) => url.trim() !== "");
  if (results.length === 0 && entries.length > 0) return notTheApi();
  return { ok: true, results, malformed: entries.length - results.length };
}

export function readPage({ title, content }: Fields): ApiOutcome<FetchedPage> {
  if (typeof content !== "string") return notTheApi();
  return /\S/.test(content) ? { ok: true, title: stringOf(title), content } : permanent("not_found", NO_CONTENT);
}

function toResult(entry: Fields): SearchResult {
  const numberOf = (value: unknown) => (typeof value === "number" ? value : null);
  return {
    title: stringOf(entry.title),
    url: stringOf(entry.url),
    snippet: stringOf(entry.snippet),
    summary: stringOf(entry.summary),
    content: stringOf(entry.content),
    site_name: stringOf(entry.site_name) || null,
    date: stringOf(entry.date) || null,
    rerank_score: numberOf(entry.rerank_score),
    authority: numberOf(entry.authority),
  };
}
