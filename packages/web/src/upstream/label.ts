import { createHash } from "node:crypto";

/** A short name for a request, under which its answer is kept in memory and found in the archive. */
export const labelOf = (...identity: unknown[]) =>
  createHash("sha256").update(JSON.stringify(identity)).digest("base64url").slice(0, 22);
