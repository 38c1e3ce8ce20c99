import type { FailureCode, WebApi } from "@understudy/provider-deepseek/web";
import type { ResultStore } from "@understudy/result-store";
import { listingKey, pageKey } from "../clean/page-key.js";
import type { CleanResult } from "../clean/search-results.js";
import { unescapePage } from "../clean/unescape.js";
import { upstreamFailure, type WebReply } from "../reply.js";
import type { FetchInput } from "../schemas.js";
import type { Request } from "./answers.js";
import { labelOf } from "./label.js";

/** What is archived of a fetch. A `note` says that the text came from elsewhere. */
export type Page = { title: string; content: string; note?: string };

/** Failures after which saved text may stand in. A bad key or an empty balance must reach the user. */
const REFUSALS: FailureCode[] = ["not_found", "forbidden", "server_error", "timeout", "rate_limited"];

/** Marks a search result that holds this page's text. */
export const savedPageLabel = (url: string) => labelOf("page", listingKey(url));

export function fetchRequest(api: WebApi, store: ResultStore, { url, refresh }: FetchInput): Request {
  async function ask(signal: AbortSignal): Promise<WebReply<Page>> {
    const page = await api.fetch(url, signal);
    if (page.ok) return { ok: true, value: { title: page.title, content: unescapePage(page.content) } };
    const saved = REFUSALS.includes(page.code) ? await savedBySearch(store, url) : undefined;
    return saved ? { ok: true, value: saved } : upstreamFailure(page);
  }
  return { tool: "fetch", identity: pageKey(url), refresh, ask };
}

async function savedBySearch(store: ResultStore, url: string): Promise<Page | undefined> {
  const search = await store.openLatest(savedPageLabel(url));
  if (!search) return undefined;
  const { results } = search.reader.value as { results: CleanResult[] };
  const { title = "", content } = results.find((result) => listingKey(result.url) === listingKey(url)) ?? {};
  const day = search.meta.created_at.slice(0, 10);
  const note = `The page could not be fetched. This is the text that a search saved on ${day}; it may be cut short.`;
  return content ? { title, content, note } : undefined;
}
