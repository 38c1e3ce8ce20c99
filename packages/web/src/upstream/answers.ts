import { createReader, type Reader, type ResultMeta, type ResultStore } from "@understudy/result-store";
import { LRUCache } from "lru-cache";
import { readCleanText } from "../clean/unescape.js";
import type { WebReply } from "../reply.js";
import type { Archived } from "../schemas.js";
import { InFlight } from "./in-flight.js";
import { labelOf } from "./label.js";

/** What upstream said, cleaned. `archive` saves it the first time, and gives the same id after that. */
export type Answer = { reader: Reader; archive(): Promise<WebReply<Archived>> };

/** Something that is paid for. */
export type Request = {
  tool: string;
  /** Equal for requests that upstream would answer alike. */
  identity: unknown;
  refresh: boolean;
  ask(signal: AbortSignal): Promise<WebReply<object>>;
  /** Further labels under which the archived answer is to be found. */
  labelsOf?(value: object): string[];
};

export type Answers = {
  get(request: Request, signal?: AbortSignal): Promise<WebReply<Answer>>;
  /** The answer, if it can be had without paying. */
  recall(request: Request): Promise<Answer | undefined>;
};

/** `turn` counts up, so that a slow answer never replaces one that was asked for later. */
type Remembered = { turn: number; kept: Answer | string };

const REUSE_MS = 10 * 60_000;
const CACHED_CHARS = 8_000_000;
/** What an answer is charged besides its text, which also bounds their number. */
const OVERHEAD_CHARS = 400;

/**
 * Pays for each request to `origin` once in ten minutes, even across processes if its answer was archived.
 * Of an archived answer only the id is kept, so large pages cost no memory.
 */
export function createAnswers(store: ResultStore, origin: string, archiveAll: boolean): Answers {
  const inFlight = new InFlight<Answer>();
  let turns = 0;
  const recent = new LRUCache<string, Remembered>({
    ttl: REUSE_MS,
    maxSize: CACHED_CHARS,
    sizeCalculation: ({ kept }) =>
      OVERHEAD_CHARS + (typeof kept === "string" ? 0 : Math.min(kept.reader.totalChars, CACHED_CHARS / 2)),
  });
  const keyOf = ({ tool, identity }: Request) => labelOf(origin, tool, identity);

  function remember(key: string, turn: number, { tool, labelsOf }: Request, value: object): Answer {
    const reader = createReader(value, readCleanText);
    const isCurrent = () => recent.peek(key)?.kept === answer;
    let saving: Promise<WebReply<Archived>> | undefined;
    const save = async (): Promise<WebReply<Archived>> => {
      const saved = await store.save(tool, reader, isCurrent() ? [key, ...(labelsOf?.(value) ?? [])] : []);
      if (!saved.ok) {
        saving = undefined;
        return saved;
      }
      if (isCurrent()) recent.set(key, { turn, kept: saved.meta.result_id }, { noUpdateTTL: true });
      return { ok: true, value: toArchived(saved.meta) };
    };
    const answer: Answer = { reader, archive: () => (saving ??= save()) };
    if ((recent.peek(key)?.turn ?? 0) < turn) recent.set(key, { turn, kept: answer });
    return answer;
  }

  /** Undefined too when the archive has gone or is damaged, so that the page is fetched again. */
  async function recall(request: Request, key = keyOf(request)): Promise<Answer | undefined> {
    if (request.refresh) return undefined;
    const kept = recent.get(key)?.kept;
    if (typeof kept === "object") return kept;
    const opened = kept ? await store.open(kept) : await store.openLatest(key, REUSE_MS);
    if (!opened?.ok) return undefined;
    return { reader: opened.reader, archive: async () => ({ ok: true, value: toArchived(opened.meta) }) };
  }

  function get(request: Request, signal?: AbortSignal): Promise<WebReply<Answer>> {
    const key = keyOf(request);
    const turn = ++turns;
    const start = async (shared: AbortSignal): Promise<WebReply<Answer>> => {
      const known = await recall(request, key);
      if (known) return { ok: true, value: known };
      const reply = await request.ask(shared);
      if (!reply.ok) return reply;
      const answer = remember(key, turn, request, reply.value);
      if (archiveAll) await answer.archive();
      return { ok: true, value: answer };
    };
    return inFlight.join(key, start, { fresh: request.refresh, signal });
  }

  return { get, recall };
}

function toArchived({ result_id, total_chars, created_at, expires_at }: ResultMeta): Archived {
  return { truncated: true, result_id, total_chars, created_at, expires_at };
}
