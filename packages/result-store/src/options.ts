import { isAbsolute } from "node:path";
import * as z from "zod";

export const DAY_MS = 86_400_000;
/** Expiry times are written with four-digit years. */
const LAST_EXPIRY_MS = Date.UTC(9999, 11, 31);

export const resultIdSchema = z.string().regex(/^r_[0-9a-f-]{36}$/, "Expected a result_id from an earlier reply");

export const storeOptionsSchema = z.strictObject({
  folder: z.string().refine(isAbsolute, "must be an absolute path").describe("Folder that holds the archive."),
  ttl_days: z
    .int()
    .min(1)
    .refine((days) => Date.now() + days * DAY_MS <= LAST_EXPIRY_MS, "must end before the year 10000")
    .default(7)
    .describe("Days for which an archived result can be read."),
  max_bytes: z
    .int()
    .min(1)
    .default(536_870_912)
    .describe("Quota of the archive in bytes. A live result is never evicted."),
});

export type StoreOptions = z.input<typeof storeOptionsSchema>;
