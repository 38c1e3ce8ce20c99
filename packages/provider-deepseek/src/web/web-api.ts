import type { Client } from "../http/client.js";
import type { ApiFailure, ApiOutcome } from "../http/failure.js";
import { toWellFormedJson } from "../http/json.js";
import { requestJson } from "../http/request-json.js";
import { createPacer } from "./pacer.js";
import { type FetchedPage, NO_CONTENT, readPage, readSearchResults, type SearchResults } from "./results.js";

/** The documented limits for one account. */
const SEARCHES_PER_SECOND = 100;
const FETCHES_PER_SECOND = 25;

export interface SearchRequest {
  query: string;
  count?: number;
  ori_question?: string | null;
  localization?: string;
  need_content?: boolean;
}

export interface WebApi {
  search(request: SearchRequest, signal?: AbortSignal): Promise<ApiOutcome<SearchResults>>;
  fetch(url: string, signal?: AbortSignal): Promise<ApiOutcome<FetchedPage>>;
}

export function createWebApi(client: Client, { timeoutSeconds = 30 }: { timeoutSeconds?: number } = {}): WebApi {
  const searching = { path: "/v1/tools/search", pace: createPacer(SEARCHES_PER_SECOND), timeoutSeconds, retriesFor };
  const fetching = {
    path: "/v1/tools/fetch",
    pace: createPacer(FETCHES_PER_SECOND),
    timeoutSeconds,
    // A host name that does not resolve is a slow 500, every time.
    retriesFor: (failure: ApiFailure) => (failure.status === 500 ? 1 : retriesFor(failure)),
  };
  return {
    search({ query, count, ori_question, localization, need_content }, signal) {
      const body = toWellFormedJson({ query, count, ori_question, localization, need_content });
      return requestJson(client, { ...searching, body, signal, read: readSearchResults });
    },
    async fetch(url, signal) {
      const page = await requestJson(client, { ...fetching, body: toWellFormedJson({ url }), signal, read: readPage });
      return page.ok ? page : { ...page, message: fetchAdvice(page) };
    },
  };
}

function retriesFor({ code }: ApiFailure): number {
  // A 429 is free and passes by itself, so only the deadline ends it. A garbled 200 has probably been billed.
  if (code === "rate_limited") return Number.POSITIVE_INFINITY;
  return code === "bad_response" ? 1 : 3;
}

/** On this route several statuses are about the page and not about the API. */
function fetchAdvice({ status, message }: ApiFailure): string {
  if (status === 403) return "The service's security policy refuses this URL (HTTP 403). Use another source.";
  if (status === 500) return `${message} A host name that does not resolve also fails this way: check the URL.`;
  // A missing route is a 404 too, but one that does not speak of a URL that could not be fetched.
  return status === 404 && /fetch URL/i.test(message) ? `${NO_CONTENT} (HTTP 404)` : message;
}
