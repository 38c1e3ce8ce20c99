import {
  type Balance,
  type ClientOptions,
  createClient,
  createWebApi,
  getBalance,
} from "@understudy/provider-deepseek/web";
import { createResultStore, type ResultStore, type StoreOptions } from "@understudy/result-store";
import { pageKey } from "./clean/page-key.js";
import { cleanResults } from "./clean/search-results.js";
import { readArchivedText, unescapePage } from "./clean/unescape.js";
import { type WebOptions, webOptionsSchema } from "./options.js";
import { fetchReply } from "./replies/fetch-reply.js";
import { readReply } from "./replies/read-reply.js";
import { searchReply } from "./replies/search-reply.js";
import { upstreamFailure, type WebReply } from "./reply.js";
import type { FetchInput, FetchOutput, ReadInput, ReadOutput, SearchInput, SearchOutput } from "./schemas.js";
import { createAnswers } from "./upstream/answers.js";

export type WebSpec = { client: ClientOptions; store: StoreOptions; options?: WebOptions };

/** Inputs are those that `./schemas` produce. No reply is longer than `max_output_chars` code points of JSON. */
export type Web = {
  search(input: SearchInput, signal?: AbortSignal): Promise<WebReply<SearchOutput>>;
  fetch(input: FetchInput, signal?: AbortSignal): Promise<WebReply<FetchOutput>>;
  read(input: ReadInput): Promise<WebReply<ReadOutput>>;
  /** Free of charge, so it serves to test a key. */
  balance(): Promise<WebReply<Balance>>;
  archive: Pick<ResultStore, "sweep" | "check">;
  close(): Promise<void>;
};

export function createWeb(spec: WebSpec): Web {
  const options = webOptionsSchema.parse(spec.options ?? {});
  const client = createClient(spec.client);
  const api = createWebApi(client, { timeoutSeconds: options.timeout_seconds });
  const store = createResultStore(spec.store, readArchivedText);
  const answers = createAnswers(store);

  return {
    async search({ query, count, ori_question, localization, need_content, refresh }, signal) {
      // Upstream refuses a blank value, where a model means "none".
      const optional = { ori_question: ori_question?.trim() || undefined, localization: localization || undefined };
      const request = { query, count, need_content, ...optional };
      const ask = async (shared: AbortSignal): Promise<WebReply<object>> => {
        const found = await api.search(request, shared);
        return found.ok ? { ok: true, value: { results: cleanResults(found.results) } } : upstreamFailure(found);
      };
      const answer = await answers({ tool: "search", identity: request, refresh, ask }, signal);
      return answer.ok ? searchReply(answer.value, options.max_output_chars) : answer;
    },
    async fetch(input, signal) {
      const ask = async (shared: AbortSignal): Promise<WebReply<object>> => {
        const page = await api.fetch(input.url, shared);
        return page.ok
          ? { ok: true, value: { title: page.title, content: unescapePage(page.content) } }
          : upstreamFailure(page);
      };
      const answer = await answers(
        { tool: "fetch", identity: pageKey(input.url), refresh: input.refresh, ask },
        signal,
      );
      return answer.ok ? fetchReply(answer.value, input, options.max_output_chars) : answer;
    },
    read: (input) => readReply(store, input, options),
    async balance() {
      const balance = await getBalance(client);
      return balance.ok ? { ok: true, value: balance } : upstreamFailure(balance);
    },
    archive: store,
    close: () => client.close(),
  };
}
