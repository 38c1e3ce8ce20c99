import assert from "node:assert/strict";
import type { FetchOutput } from "@understudy/web/schemas";
import type { Host } from "../../harness/host.js";
import type { Stage } from "../../harness/stage.js";
import { manualOf, questionAbout } from "../search/manual.js";

/** Throws when the server misbehaves, and otherwise gives what it said or did. */
export type Trial = (stage: Stage, root: string) => Promise<string>;

const PAGE = manualOf(200_000);
export const WEB = { pages: () => PAGE };

export async function fetchAnswer(host: Host, page: string): Promise<FetchOutput> {
  const { query, answer } = questionAbout(12);
  const fetched = await host.call<FetchOutput>("fetch", { url: `https://example.com/${page}`, query });
  assert.ok(fetched.passages?.[0]?.text.includes(answer));
  return fetched;
}
