import type { PlainText } from "@understudy/web";
import type { FetchOutput, ReadOutput, SearchOutput } from "@understudy/web/schemas";

type Reading = Partial<FetchOutput & ReadOutput>;
type Excerpt = NonNullable<Reading["passages"]>[number];

const paragraphs = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");
const lines = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n");
const continueAt = (offset: number) => `[Continue with --offset ${offset}]`;

function footer({ assist, _result }: Pick<Reading, "assist" | "_result">): string {
  return lines([
    assist && `[Helped by ${assist.model}${assist.cost_usd === undefined ? "" : `, for $${assist.cost_usd}`}]`,
    _result && `[More is saved until ${_result.expires_at}: deepseek-search-mcp read ${_result.result_id}]`,
  ]);
}

function renderExcerpt({ heading, entry, url, offset, table_header, code_continues, text }: Excerpt): string {
  return lines([
    `--- ${[heading, entry, url, `offset ${offset}`].filter(Boolean).join(" | ")}`,
    table_header,
    (code_continues === "before" || code_continues === "both") && "[The code starts earlier]",
    text,
    (code_continues === "after" || code_continues === "both") && "[The code goes on]",
  ]);
}

export function renderSearch(output: SearchOutput): string {
  const results = output.results.map(({ title, url, date, summary }, index) =>
    lines([`${index + 1}. ${title}${date ? ` (${date})` : ""}`, url, summary.trim()]),
  );
  const isEmpty = results.length === 0 && !output._result;
  const passages = output.passages?.map(renderExcerpt) ?? [];
  return paragraphs([output.note, ...passages, ...results, isEmpty && "No results.", footer(output)]);
}

/** A page, its passages or a part of a saved result. */
export function renderReading(output: Reading): string {
  const outline = output.outline?.map(({ heading, level, offset }) => `${"  ".repeat(level)}${heading} (${offset})`);
  return paragraphs([
    output.title,
    output.note,
    output.total_matches !== undefined && `Matches: ${output.total_matches}`,
    output.content ?? output.text,
    ...(output.passages ?? output.matches ?? []).map(renderExcerpt),
    outline && `Outline, with offsets (${outline.length} of ${output.total_headings} headings):\n${outline.join("\n")}`,
    typeof output.next_offset === "number" && continueAt(output.next_offset),
    footer(output),
  ]);
}

/** The text of a saved page, or of each search result under its title and URL, up to `limit` characters of it. */
export function renderPages(pages: PlainText[], limit?: number): string {
  const printed: string[] = [];
  let room = limit ?? Number.POSITIVE_INFINITY;
  for (const [at, { title, url, text, offsetAt }] of pages.entries()) {
    const shown = text.length <= room ? text : [...text.slice(0, 2 * room)].slice(0, room).join("");
    printed.push(lines([url !== undefined && url !== pages[at - 1]?.url && `--- ${title} | ${url}`, shown]));
    if (shown.length < text.length) return paragraphs([...printed, continueAt(offsetAt(shown.length))]);
    room = Math.max(0, room - shown.length);
  }
  return paragraphs(printed);
}
