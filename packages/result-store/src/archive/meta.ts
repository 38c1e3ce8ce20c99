import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { errorCode, failure, ignoreMissing, ioFailure } from "@understudy/base";
import * as z from "zod";
import { resultIdSchema } from "../options.js";
import type { StoreFailure, StoreOutcome } from "../outcome.js";

export const DATA_FILE = "data.json";
export const META_FILE = "meta.json";

const timeSchema = z.string().refine((time) => time.length <= 40 && !Number.isNaN(Date.parse(time)));

/** Version 1 is what every release must go on reading. Unknown fields are ignored, so that later ones can add some. */
const metaSchema = z.object({
  version: z.literal(1),
  tool: z.string(),
  result_id: resultIdSchema,
  total_chars: z.int().nonnegative(),
  total_bytes: z.int().nonnegative(),
  created_at: timeSchema,
  expires_at: timeSchema,
  labels: z.array(z.string()).optional().catch(undefined),
});

export type ResultMeta = z.infer<typeof metaSchema>;

export const isResultId = (name: string) => resultIdSchema.safeParse(name).success;

export function damaged(id: string, what: string): StoreFailure {
  return failure("RESULT_CORRUPT", `Result ${id} is damaged: ${what}. Repeat the call that produced it.`);
}

/** Undefined when the file is missing or is not this result's metadata. */
export async function readMeta(folder: string, id: string): Promise<ResultMeta | undefined> {
  try {
    const meta = metaSchema.safeParse(JSON.parse(await readFile(join(folder, id, META_FILE), "utf8"))).data;
    return meta?.result_id === id ? meta : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || ["ENOENT", "ENOTDIR", "EISDIR"].includes(errorCode(error) ?? ""))
      return undefined;
    throw error;
  }
}

/** The metadata of a result that exists, has not expired and has all its bytes. */
export async function inspectResult(folder: string, id: string): Promise<StoreOutcome<{ meta: ResultMeta }>> {
  const notFound = failure(
    "RESULT_NOT_FOUND",
    "No such result; it may have expired. Repeat the call that produced it.",
  );
  if (!isResultId(id)) return notFound;
  try {
    const [meta, data] = await Promise.all([
      readMeta(folder, id),
      stat(join(folder, id, DATA_FILE)).catch(ignoreMissing),
    ]);
    if (meta && Date.parse(meta.expires_at) <= Date.now()) {
      return failure("RESULT_EXPIRED", `Result ${id} expired at ${meta.expires_at}. Repeat the call that produced it.`);
    }
    if (meta && data?.size === meta.total_bytes) return { ok: true, meta };
    if (!(await stat(join(folder, id)).catch(ignoreMissing))) return notFound;
    return damaged(
      id,
      meta ? `${DATA_FILE} is missing or has the wrong size` : `${META_FILE} is missing or unreadable`,
    );
  } catch (error) {
    return ioFailure(`read the archive in ${folder}`, error);
  }
}
