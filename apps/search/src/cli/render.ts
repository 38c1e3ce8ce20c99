import type { FetchOutput, ReadOutput, SearchOutput } from "@understudy/web/schemas";

type Output = Partial<SearchOutput> | Partial<FetchOutput & ReadOutput>;

const paragraphs = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");

function savedLine({ _result }: Output): string | undefined {
  return _result && `[More is saved until ${_result.expires_at}: deepseek-search-mcp read ${_result.result_id}]`;
}

export function renderSearch(output: SearchOutput): string {
  const results = output.results.map(({ title, url, date, summary }, index) =>
    [`${index + 1}. ${title}${date ? ` (${date})` : ""}`, url, summary.trim()].join("\n"),
  );
  return paragraphs([...results, results.length === 0 && !output._result && "No results.", savedLine(output)]);
}

/** A page, its passages or a part of a saved result. */
export function renderReading(output: Partial<FetchOutput & ReadOutput>): string {
  const excerpts = (output.passages ?? output.matches ?? []).map(
    ({ heading, url, offset, text }) =>
      `--- ${[heading, url, `offset ${offset}`].filter(Boolean).join(" | ")}\n${text}`,
  );
  const outline = output.outline?.map(({ heading, level, offset }) => `${"  ".repeat(level)}${heading} (${offset})`);
  return paragraphs([
    output.title,
    output.note,
    output.total_matches !== undefined && `Matches: ${output.total_matches}`,
    output.content ?? output.text,
    ...excerpts,
    outline && `Outline, with offsets (${outline.length} of ${output.total_headings} headings):\n${outline.join("\n")}`,
    typeof output.next_offset === "number" && `[Continue with --offset ${output.next_offset}]`,
    savedLine(output),
  ]);
}
