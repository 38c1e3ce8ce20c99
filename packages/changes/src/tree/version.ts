import { createHash } from "node:crypto";
import * as z from "zod";

/** What a path held: nothing (a folder counts as nothing), a file, a link, or a file that was not read. */
export const versionSchema = z.union([
  z.null(),
  z.object({ type: z.literal("file"), hash: z.string().regex(/^[0-9a-f]{64}$/), mode: z.number() }),
  z.object({ type: z.literal("link"), target: z.string() }),
  z.object({ type: z.literal("unread"), stamp: z.string() }),
]);

export type Version = z.output<typeof versionSchema>;

export const hashOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

export function sameVersion(a: Version, b: Version): boolean {
  if (a === null || b === null) return a === b;
  if (a.type === "file") return b.type === "file" && a.hash === b.hash && a.mode === b.mode;
  if (a.type === "link") return b.type === "link" && a.target === b.target;
  return b.type === "unread" && a.stamp === b.stamp;
}

export function versionOf(content: { bytes: Buffer; mode: number } | { link: string } | null): Version {
  if (content === null) return null;
  if ("link" in content) return { type: "link", target: content.link };
  return { type: "file", hash: hashOf(content.bytes), mode: content.mode };
}
