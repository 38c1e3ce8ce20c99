import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { LONG_PAGE, setUp, size, URL_A } from "../setup.js";

test.each([true, false])("a short page comes back clean and unarchived (escaped upstream: %s)", async (escaped) => {
  const page = { title: "T", content: "# Paths\n\nUse C:\\temp and /a\\.b/.\n\n## Kettle\n\nTwo litres." };
  const web = await setUp({ pages: { [URL_A]: page }, escape: escaped });
  expect(await web.fetch({ url: URL_A })).toEqual(page);
  const { passages, _result } = await web.fetch({ url: URL_A, query: "kettle" });
  expect(passages.map(({ heading }) => heading)).toEqual(["Kettle", "Paths"]);
  expect([_result, await readdir(web.folder)]).toEqual([undefined, []]);
});

test("a long page gives its opening and an outline that leads into it", async () => {
  const web = await setUp({ pages: { [URL_A]: LONG_PAGE } });
  const { content, outline, total_headings, _result } = await web.fetch({ url: URL_A });
  expect(content.length).toBeGreaterThan(8000);
  expect([LONG_PAGE.content.startsWith(content), total_headings]).toEqual([true, 200]);
  const { heading, offset } = outline.at(-1);
  const { result_id } = _result;
  expect((await web.read({ result_id, offset })).text.startsWith(`## ${heading}\\n`)).toBe(true);
  expect(await web.read({ result_id, section: heading })).toMatchObject({ heading, offset, eof: true });
});

test("a query gives passages within 3,000 characters, or within the limit", async () => {
  const web = await setUp({ pages: { [URL_A]: LONG_PAGE } });
  const reply = await web.fetch({ url: URL_A, query: "value of item160" });
  expect(reply.passages[0]).toMatchObject({ heading: "Part 160", text: expect.stringContaining("is 1120.") });
  expect(reply.content).toBeUndefined();
  for (const limit of [undefined, 500, 9000]) {
    const length = size(await web.fetch({ url: URL_A, query: "filler", limit }));
    expect(length).toBeLessThanOrEqual(limit ?? 3000);
    expect(length).toBeGreaterThan((limit ?? 3000) - 400);
  }
});

test("a query that matches nothing says so and shows the outline", async () => {
  const web = await setUp({ pages: { [URL_A]: LONG_PAGE } });
  const reply = await web.fetch({ url: URL_A, query: "zebra" });
  expect(reply).toMatchObject({ passages: [], note: expect.stringMatching(/^Nothing matches/), total_headings: 200 });
});

test("read_result refuses two views at once and an offset past the end", async () => {
  const web = await setUp({ pages: { [URL_A]: LONG_PAGE } });
  const { result_id, total_chars } = (await web.fetch({ url: URL_A }))._result;
  for (const input of [
    { query: "a", find: "b" },
    { offset: total_chars + 1 },
    { find: "a", offset: total_chars + 1 },
  ]) {
    expect(await web.read({ result_id, ...input })).toMatchObject({ code: "INVALID_READ" });
  }
  expect(await web.read({ result_id, offset: total_chars, query: "" })).toMatchObject({
    text: "",
    eof: true,
    next_offset: null,
  });
});

test("passages lose one layer of escapes, like the page", async () => {
  const content = "Match a dot with \\. and a star with \\*";
  const web = await setUp({ pages: { [URL_A]: { title: "", content } } });
  expect((await web.fetch({ url: URL_A, query: "star" })).passages[0].text).toBe(content);
});

test("a tiny page is returned even when no word matches", async () => {
  const web = await setUp({ pages: { [URL_A]: { title: "T", content: "It holds two litres." } } });
  expect(await web.fetch({ url: URL_A, query: "容量" })).toEqual({
    title: "T",
    passages: [{ text: "It holds two litres.", heading: "T", offset: 24 }],
    note: "No word matches the query. This is all of the text.",
  });
});

test("a weak match says so and offers the outline; a good one does not", async () => {
  const web = await setUp({ pages: { [URL_A]: LONG_PAGE } });
  const weak = await web.fetch({ url: URL_A, query: "which supplier delivered item3 overnight" });
  expect(weak).toMatchObject({ note: expect.stringMatching(/^Weak match/), total_headings: 200 });
  expect(weak.passages[0].heading).toBe("Part 3");
  expect(Object.keys(await web.fetch({ url: URL_A, query: "value of item3" }))).toEqual([
    "title",
    "passages",
    "_result",
  ]);
});

test("a fragment opens its section, steers a query, and is reported when it names nothing", async () => {
  const web = await setUp({ pages: { [URL_A]: LONG_PAGE } });
  const opened = await web.fetch({ url: `${URL_A}#part-150` });
  expect(opened.content).toMatch(/^## Part 150\n\nThe value of item150 [^#]*$/);
  expect((await web.fetch({ url: `${URL_A}#part-150`, query: "value" })).passages[0].heading).toBe("Part 150");
  expect((await web.fetch({ url: `${URL_A}#part-150`, query: "item20" })).passages[0].heading).toBe("Part 20");
  expect(await web.fetch({ url: `${URL_A}#%zz` })).toMatchObject({
    content: expect.stringMatching(/^## Part 0/),
    note: expect.stringContaining("No heading matches"),
  });
});
