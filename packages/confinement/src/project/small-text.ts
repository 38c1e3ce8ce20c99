import { entryAt, textOf } from "@understudy/base";

const MAX_BYTES = 100_000;

/** The text of a file of settings or keys. Empty if it is absent, or too large to be one. */
export const smallTextOf = (file: string): string => ((entryAt(file)?.size ?? 0) <= MAX_BYTES && textOf(file)) || "";
