import { failure } from "@understudy/base";
import { DEFAULT_BASE_URL } from "@understudy/provider-deepseek/options";
import {
  type Balance,
  type ClientOptions,
  createClient,
  createWebApi,
  getBalance,
} from "@understudy/provider-deepseek/web";
import {
  createResultStore,
  offsetPastEnd,
  type PlainText,
  type ResultStore,
  type StoreOptions,
} from "@understudy/result-store";
import { domainOf } from "./arguments/domains.js";
import { createAssistModel } from "./assist/model.js";
import { readArchivedText } from "./clean/unescape.js";
import { type WebOptions, webOptionsSchema } from "./options.js";
import { answerReply } from "./replies/answer-reply.js";
import { passagesReply, previewReply } from "./replies/fetch-reply.js";
import { listingReply } from "./replies/listing-reply.js";
import { readReply } from "./replies/read-reply.js";
import { upstreamFailure, type WebReply } from "./reply.js";
import type { FetchInput, FetchOutput, ReadInput, ReadOutput, SearchInput, SearchOutput } from "./schemas.js";
import { type Answer, createAnswers, type Request } from "./upstream/answers.js";
import { fetchRequest } from "./upstream/fetch.js";
import { searchRequest } from "./upstream/search.js";

export type WebSpec = { client: ClientOptions; store: StoreOptions; options?: WebOptions };

/** Inputs are those that `./schemas` produce. No reply is longer than `max_output_chars` code points of JSON. */
export type Web = {
  search(input: SearchInput, signal?: AbortSignal): Promise<WebReply<SearchOutput>>;
  fetch(input: FetchInput, signal?: AbortSignal): Promise<WebReply<FetchOutput>>;
  read(input: ReadInput, signal?: AbortSignal): Promise<WebReply<ReadOutput>>;
  /** An archived result's pages from `offset` on, however long. For a person or a program, not for a model. */
  readWhole(resultId: string, offset?: number): Promise<WebReply<PlainText[]>>;
  /** Free of charge, so it serves to test a key. */
  balance(): Promise<WebReply<Balance>>;
  archive: Pick<ResultStore, "sweep" | "check">;
  close(): Promise<void>;
};

export function createWeb(spec: WebSpec): Web {
  const options = webOptionsSchema.parse(spec.options ?? {});
  const { max_output_chars: cap, blocked_domains: blocked } = options;
  const client = createClient(spec.client);
  const api = createWebApi(client, { timeoutSeconds: options.timeout_seconds });
  const store = createResultStore(spec.store, readArchivedText);
  const answers = createAnswers(store, spec.client.baseUrl ?? DEFAULT_BASE_URL, options.archive_all);
  const model =
    options.assist && spec.client.apiKey.trim() !== ""
      ? createAssistModel(client, answers, options.assist_model, options.assist_timeout_seconds)
      : undefined;

  /** For an answer that is of little use unless it can be archived: a full archive is reported before paying. */
  async function getToArchive(request: Request, advice: string, signal?: AbortSignal): Promise<WebReply<Answer>> {
    const room = await store.checkRoom(cap);
    if (room.ok) return answers.get(request, signal);
    const known = await answers.recall(request);
    return known ? { ok: true, value: known } : { ...room, message: `${room.message} Nothing was paid. ${advice}` };
  }

  return {
    async search(input, signal) {
      const request = searchRequest(api, input, blocked);
      const question = input.question?.trim();
      const answer = await (input.need_content && !question
        ? getToArchive(request, "A search with question still works.", signal)
        : answers.get(request, signal));
      if (!answer.ok) return answer;
      if (!question) return listingReply(answer.value, input, cap);
      return answerReply(answer.value, { ...input, question }, cap, model, signal);
    },
    async fetch(input, signal) {
      const domain = domainOf(input.url, blocked);
      if (domain) return failure("TOOL_ERROR", `${domain} is on the user's block list. Use another source.`);
      const request = fetchRequest(api, store, input);
      const query = input.query?.trim();
      const answer = await (query
        ? answers.get(request, signal)
        : getToArchive(request, "A fetch with query still works.", signal));
      if (!answer.ok) return answer;
      if (!query) return previewReply(answer.value, input, cap);
      return passagesReply(answer.value, { ...input, query }, cap, model, signal);
    },
    read: (input, signal) => readReply(store, input, options, model, signal),
    async readWhole(resultId, offset = 0) {
      const opened = await store.open(resultId);
      if (!opened.ok) return opened;
      const { reader } = opened;
      return offset > reader.totalChars
        ? offsetPastEnd(offset, reader.totalChars)
        : { ok: true, value: reader.texts(offset) };
    },
    async balance() {
      const balance = await getBalance(client);
      return balance.ok ? { ok: true, value: balance } : upstreamFailure(balance);
    },
    archive: store,
    close: () => client.close(),
  };
}
