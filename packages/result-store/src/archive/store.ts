import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ioFailure } from "@understudy/base";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type PageRequest, readTextPage } from "../disk/text-file.js";
import type { TextIndex } from "../disk/text-index.js";
import type { TextReader } from "../document/document.js";
import { DAY_MS, type StoreOptions, storeOptionsSchema } from "../options.js";
import type { StoreOutcome } from "../outcome.js";
import type { TextPage } from "../text/page.js";
import { createReader, type Reader } from "../views/reader.js";
import { Inventory, ifReadable } from "./inventory.js";
import { DATA_FILE, damaged, inspectResult, type ResultMeta } from "./meta.js";
import { createWriter, type Writer } from "./writer.js";

type Opened = { meta: ResultMeta; reader: Reader };

export type ResultStore = Pick<Writer, "sweep" | "check" | "checkRoom"> & {
  /** Archives the reader's value. The reader stays in memory for a while, so that `open` need not parse it again. */
  save(tool: string, reader: Reader, labels?: string[]): Promise<StoreOutcome<{ meta: ResultMeta }>>;
  /** A stretch of the saved JSON. Time and memory depend on `limit` only. */
  page(id: string, request: PageRequest): Promise<StoreOutcome<{ page: TextPage }>>;
  open(id: string): Promise<StoreOutcome<Opened>>;
  /** The newest result that was saved with this label, by any process, if it is sound and no older than `maxAgeMs`. */
  openLatest(label: string, maxAgeMs?: number): Promise<({ ok: true } & Opened) | undefined>;
};

/** Readers stay in memory up to this much JSON in all. One that is larger stays alone. */
const CACHED_CHARS = 4_000_000;
const CACHED_RESULTS = 64;

export function createResultStore(options: StoreOptions, readText: TextReader): ResultStore {
  const { folder, ttl_days, max_bytes } = storeOptionsSchema.parse(options);
  const inventory = new Inventory(folder, ttl_days * DAY_MS);
  const writer = createWriter(folder, inventory, ttl_days * DAY_MS, max_bytes);
  const indexes = new LRUCache<string, TextIndex>({ max: CACHED_RESULTS });
  const readers = new LRUCache<string, Reader>({
    max: CACHED_RESULTS,
    maxSize: CACHED_CHARS,
    sizeCalculation: (reader) => Math.min(reader.totalChars, CACHED_CHARS),
  });
  const inTurn = pLimit(1);

  async function load(meta: ResultMeta): Promise<StoreOutcome<Opened>> {
    const id = meta.result_id;
    try {
      const reader = readers.get(id) ?? parse(await readFile(join(folder, id, DATA_FILE)), readText);
      if (reader?.totalChars !== meta.total_chars) return damaged(id, `${DATA_FILE} is not the JSON that was saved`);
      readers.set(id, reader);
      return { ok: true, meta, reader };
    } catch (error) {
      return ioFailure(`read result ${id}`, error);
    }
  }

  async function open(id: string): Promise<StoreOutcome<Opened>> {
    const found = await inspectResult(folder, id);
    // One at a time, so that parallel calls on a large result hold one copy of it.
    return found.ok ? inTurn(load, found.meta) : found;
  }

  return {
    async save(tool, reader, labels = []) {
      const saved = await writer.save(tool, reader.value, labels);
      if (saved.ok) readers.set(saved.meta.result_id, reader);
      return saved;
    },
    async page(id, request) {
      const found = await inspectResult(folder, id);
      if (!found.ok) return found;
      const read = await readTextPage(join(folder, id, DATA_FILE), request, indexes);
      const isDamaged = read.ok ? read.page.total_chars !== found.meta.total_chars : read.code === "RESULT_CORRUPT";
      return isDamaged ? damaged(id, `${DATA_FILE} is not the text that was saved`) : read;
    },
    open,
    async openLatest(label, maxAgeMs = Number.POSITIVE_INFINITY) {
      const [latest] = ((await ifReadable(inventory.live())) ?? [])
        .filter(({ labels, createdMs }) => Math.abs(Date.now() - createdMs) <= maxAgeMs && labels.includes(label))
        .sort((a, b) => b.createdMs - a.createdMs);
      const opened = latest && (await open(latest.id));
      return opened?.ok ? opened : undefined;
    },
    checkRoom: writer.checkRoom,
    sweep: writer.sweep,
    check: writer.check,
  };
}

function parse(bytes: Buffer, readText: TextReader): Reader | undefined {
  try {
    const value: unknown = isUtf8(bytes) ? JSON.parse(bytes.toString()) : undefined;
    return typeof value === "object" && value !== null ? createReader(value, readText) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
