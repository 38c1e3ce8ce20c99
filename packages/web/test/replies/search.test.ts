import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { LONG_PAGE, setUp, size, URL_A } from "../setup.js";

const hits = (count, fields) =>
  Array.from({ length: count }, (_, n) => ({ title: `Title ${n}`, url: `https://example.com/${n}`, ...fields(n) }));

test("merges repeats, fills blanks, gives the Beijing day and archives nothing", async () => {
  const search = [
    { title: "", url: `${URL_A}#one`, summary: "First.", date: "2026-10-16T16:00:00+00:00" },
    { title: "B", url: "https://example.com/#/b", summary: " ", snippet: "Snippet.", date: "soon" },
    { title: "A", url: `${URL_A}#two`, summary: "Second." },
    { title: "A", url: URL_A, summary: "First." },
    { title: "C", url: "https://example.com/#/c", summary: "Route.", date: "2026-01-02T23:00:00-05:00" },
  ];
  const web = await setUp({ search, faults: ["malformed_result"] });
  expect(await web.search({ query: "q", ori_question: " " })).toEqual({
    results: [
      { title: "A", url: `${URL_A}#one`, summary: "First.\n...\nSecond.", date: "2026-10-17" },
      { title: "B", url: "https://example.com/#/b", summary: "Snippet." },
      { title: "C", url: "https://example.com/#/c", summary: "Route.", date: "2026-01-02" },
    ],
  });
  expect(await readdir(web.folder)).toEqual([]);
});

test("long summaries are cut to one length and short ones stay whole", async () => {
  const web = await setUp({ search: hits(10, (n) => ({ summary: n === 3 ? "Short." : "x".repeat(2000 + n * 300) })) });
  const reply = await web.search({ query: "q" });
  expect(reply._result).toMatchObject({ truncated: true, total_results: 10, shown_results: 10 });
  expect(reply.results[3].summary).toBe("Short.");
  expect(new Set(reply.results.map(({ summary }) => summary.length)).size).toBe(2);
  expect(size(reply)).toBeGreaterThan(11_980);
  expect(size(reply)).toBeLessThanOrEqual(12_000);
});

test("an outsized URL gives way before ordinary results, which then go from the end", async () => {
  const search = [{ title: "Huge", url: `${URL_A}?${"x".repeat(5000)}` }, ...hits(30, () => ({ summary: "Text." }))];
  const web = await setUp({ search }, { options: { max_output_chars: 1024 } });
  const { results, _result } = await web.search({ query: "q", count: 50 });
  expect(results.map(({ url }) => url)).toEqual(search.slice(1, 13).map(({ url }) => url));
  expect(_result).toMatchObject({ total_results: 31, shown_results: 12 });
});

test("need_content saves the bodies, and a query across them names the URL", async () => {
  const web = await setUp({
    search: hits(5, (n) => ({ summary: "Short.", content: `Body. The code of vault${n} is ${n}9.` })),
  });
  const { results, _result } = await web.search({ query: "q", need_content: true });
  expect(results[0]).toEqual({ title: "Title 0", url: "https://example.com/0", summary: "Short." });
  const { passages } = await web.read({ result_id: _result.result_id, query: "code of vault3" });
  expect(passages[0]).toMatchObject({
    text: "Body. The code of vault3 is 39.",
    heading: "Title 3",
    url: "https://example.com/3",
  });
  const page = await web.read({ result_id: _result.result_id, offset: passages[0].offset, limit: 31 });
  expect(page.text).toBe(passages[0].text);
  expect(await web.read({ result_id: _result.result_id, find: "vault" })).toMatchObject({ total_matches: 5 });
});

test("a page is one page whatever its scheme, final slash or tracking parameters", async () => {
  const urls = [URL_A, `${URL_A}/`, "http://example.com/a?utm_source=x", `${URL_A}?page=2`];
  const web = await setUp({ search: urls.map((url) => ({ title: "A", url, summary: "Text." })) });
  expect((await web.search({ query: "q" })).results.map(({ url }) => url)).toEqual([URL_A, `${URL_A}?page=2`]);
});

test("a page's text is preferred to the summary that repeats it", async () => {
  const content = "# Kettles\n\nA kettle holds two litres, and a big kettle holds more.\n\nBoil it.";
  const web = await setUp({ search: hits(1, () => ({ summary: "# Kettles\n...\nBoil it.", content })) });
  const { result_id } = (await web.search({ query: "q", need_content: true }))._result;
  expect((await web.read({ result_id, section: "Kettles" })).text).toBe(content);
  expect((await web.read({ result_id, query: "kettle" })).passages.map(({ text }) => text)).toEqual([content]);
});

test("a question gives passages from several pages, with their sources, in one call", async () => {
  const search = hits(10, (n) => ({
    date: "2026-10-16T16:00:00+00:00",
    content: `${LONG_PAGE.content.slice(0, 9000)}\n\n## Fact\n\n${{ 4: "A kettle boils in two minutes.", 8: "An old kettle boils slowly." }[n] ?? "None."}`,
  }));
  const web = await setUp({ search });
  const reply = await web.search({ query: "kettle -site:a.com", question: "How many minutes until a kettle boils?" });
  expect(reply.passages.slice(0, 2)).toMatchObject([
    { url: search[4].url, text: expect.stringContaining("two minutes") },
    { url: search[8].url },
  ]);
  expect(reply.results[0]).toEqual({ title: "Title 4", url: search[4].url, summary: "", date: "2026-10-17" });
  expect(size(reply)).toBeLessThanOrEqual(4000);
  expect(web.requests.map(({ body }) => body.need_content)).toEqual([true]);
  expect((await web.read({ result_id: reply._result.result_id, find: "kettle" })).total_matches).toBe(2);
});

test.each([undefined, "What is it?"])("results for gibberish get a note (question: %s)", async (question) => {
  const web = await setUp(
    { search: hits(10, () => ({ summary: "x".repeat(2000), rerank_score: 0.2 })) },
    { script: [] },
  );
  const reply = await web.search({ query: "qzx", question });
  expect(reply).toMatchObject({ note: expect.stringContaining("unrelated"), _result: { total_results: 10 } });
  expect(size(reply)).toBeLessThanOrEqual(1024);
  expect(web.chats()).toEqual([]);
});

test("one related result, or results without a score, are listed as usual", async () => {
  for (const score of [1, null]) {
    const web = await setUp({ search: hits(5, (n) => ({ summary: "Text.", rerank_score: n === 4 ? score : 0.2 })) });
    expect(Object.keys(await web.search({ query: "q" }))).toEqual(["results"]);
  }
});

test("a flag among the keywords helps to choose the passage", async () => {
  const content = `${LONG_PAGE.content}\n\n## Flags\n\nPass --zebra for stripes.`;
  const web = await setUp({ search: [{ url: "https://example.com/", content }] });
  const { passages } = await web.search({ query: "tool --zebra -horse", question: "Что он делает?" });
  expect(passages[0].heading).toBe("Flags");
});
