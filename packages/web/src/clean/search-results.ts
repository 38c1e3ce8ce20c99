import type { SearchResult } from "@understudy/provider-deepseek/web";
import { listingKey } from "./page-key.js";

export type CleanResult = { title: string; url: string; summary: string; date?: string; content?: string };

const BEIJING_OFFSET_MS = 8 * 3_600_000;
/** What upstream itself puts between the pieces of a summary. */
const GAP = "\n...\n";

/** One result for each page, in upstream's order, with blank fields filled from the others. */
export function cleanResults(results: SearchResult[]): CleanResult[] {
  const pages = new Map<string, SearchResult[]>();
  for (const result of results) {
    const key = listingKey(result.url.trim());
    pages.set(key, [...(pages.get(key) ?? []), result]);
  }
  return [...pages.values()].map(merge);
}

function merge(repeats: SearchResult[]): CleanResult {
  const first = (read: (result: SearchResult) => string | null | undefined) =>
    repeats.map((result) => read(result)?.trim()).find(Boolean);
  const url = first((result) => result.url) ?? "";
  const date = first((result) => publicationDay(result.date));
  const content = joinDistinct(repeats.map((result) => result.content));
  return {
    title: first((result) => result.title) ?? first((result) => result.site_name) ?? "",
    url,
    summary: joinDistinct(repeats.map(({ summary, snippet }) => (summary.trim() === "" ? snippet : summary))),
    ...(date && { date }),
    ...(content && { content }),
  };
}

/** Leaves out each text that another one holds. */
function joinDistinct(texts: string[]): string {
  const distinct = [...new Set(texts.filter((text) => text.trim() !== ""))];
  return distinct.filter((text) => !distinct.some((other) => other !== text && other.includes(text))).join(GAP);
}

/** Upstream writes a day as its midnight in Beijing, in UTC, which reads as the day before. */
function publicationDay(date: string | null): string | undefined {
  const written = /^\d{4}-\d\d-\d\d/.exec(date ?? "")?.[0];
  if (date === null || written === undefined || Number.isNaN(Date.parse(date))) return undefined;
  const isUtc = /T.*(?:Z|[+-]00:?00)$/i.test(date);
  return isUtc ? new Date(Date.parse(date) + BEIJING_OFFSET_MS).toISOString().slice(0, 10) : written;
}
