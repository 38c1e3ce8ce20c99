import { createHash } from "node:crypto";
import { createReader, type Reader, type ResultMeta, type ResultStore } from "@understudy/result-store";
import { LRUCache } from "lru-cache";
import { readCleanText } from "../clean/unescape.js";
import type { WebReply } from "../reply.js";
import type { Archived } from "../schemas.js";
import { InFlight } from "./in-flight.js";

/** What upstream said, cleaned. `archive` saves it the first time, and gives the same id after that. */
export type Answer = { reader: Reader; archive(): Promise<WebReply<Archived>> };

export type Question = {
  tool: string;
  /** Equal for requests that upstream would answer alike. */
  identity: unknown;
  refresh: boolean;
  ask(signal: AbortSignal): Promise<WebReply<object>>;
};

export type Answers = (question: Question, signal?: AbortSignal) => Promise<WebReply<Answer>>;

/** `request` counts up, so that a slow answer never replaces one that was asked for later. */
type Entry = { request: number; kept: Answer | string };

const REUSE_MS = 10 * 60_000;
const CACHED_CHARS = 8_000_000;
/** What an entry is charged besides its text, which also bounds the number of entries. */
const ENTRY_CHARS = 400;

/** Pays for each request once in ten minutes. Of an archived answer only the id is kept, so large pages cost no memory. */
export function createAnswers(store: ResultStore): Answers {
  const inFlight = new InFlight<Answer>();
  let requests = 0;
  const recent = new LRUCache<string, Entry>({
    ttl: REUSE_MS,
    maxSize: CACHED_CHARS,
    sizeCalculation: ({ kept }) =>
      ENTRY_CHARS + (typeof kept === "string" ? 0 : Math.min(kept.reader.totalChars, CACHED_CHARS / 2)),
  });

  function remember(key: string, request: number, tool: string, value: object): Answer {
    const reader = createReader(value, readCleanText);
    let saving: Promise<WebReply<Archived>> | undefined;
    const save = async (): Promise<WebReply<Archived>> => {
      const saved = await store.save(tool, reader);
      if (!saved.ok) {
        saving = undefined;
        return saved;
      }
      if (recent.peek(key)?.kept === answer)
        recent.set(key, { request, kept: saved.meta.result_id }, { noUpdateTTL: true });
      return { ok: true, value: toArchived(saved.meta) };
    };
    const answer: Answer = { reader, archive: () => (saving ??= save()) };
    if ((recent.peek(key)?.request ?? 0) < request) recent.set(key, { request, kept: answer });
    return answer;
  }

  /** Undefined too when the archive has gone or is damaged, so that the page is fetched again. */
  async function recall(key: string): Promise<Answer | undefined> {
    const entry = recent.get(key)?.kept;
    if (typeof entry !== "string") return entry;
    const opened = await store.open(entry);
    if (!opened.ok) return undefined;
    return { reader: opened.reader, archive: async () => ({ ok: true, value: toArchived(opened.meta) }) };
  }

  return ({ tool, identity, refresh, ask }, signal) => {
    const key = createHash("sha256")
      .update(JSON.stringify([tool, identity]))
      .digest("base64");
    const answer = async (shared: AbortSignal): Promise<WebReply<Answer>> => {
      const known = refresh ? undefined : await recall(key);
      if (known) return { ok: true, value: known };
      const request = ++requests;
      const reply = await ask(shared);
      return reply.ok ? { ok: true, value: remember(key, request, tool, reply.value) } : reply;
    };
    return inFlight.join(key, answer, { fresh: refresh, signal });
  };
}

function toArchived({ result_id, total_chars, created_at, expires_at }: ResultMeta): Archived {
  return { truncated: true, result_id, total_chars, created_at, expires_at };
}
