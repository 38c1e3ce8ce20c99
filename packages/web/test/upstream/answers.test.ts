import { EventEmitter, once } from "node:events";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { LONG_PAGE, setUp, URL_A } from "../setup.js";

const pages = { [URL_A]: LONG_PAGE };

test("parallel and later queries on a page share one request and one archive", async () => {
  const web = await setUp({ pages });
  const replies = await Promise.all([1, 2, 3].map((n) => web.fetch({ url: URL_A, query: `item${n}` })));
  replies.push(await web.fetch({ url: `${URL_A}#part-4` }));
  expect([...new Set(replies.map(({ _result }) => _result.result_id))]).toEqual(await readdir(web.folder));
  expect(web.requests).toHaveLength(1);
  const fresh = await web.fetch({ url: URL_A, refresh: true });
  expect(fresh._result.result_id).not.toBe(replies[0]._result.result_id);
  expect((await web.fetch({ url: URL_A }))._result).toEqual(fresh._result);
  expect(web.requests).toHaveLength(2);
});

test("a search is reused only for the same arguments, and for ten minutes", async () => {
  const web = await setUp({ search: [{ title: "A", url: URL_A }] });
  for (const count of [10, undefined, 5]) await web.search({ query: "q", count });
  expect(web.requests).toHaveLength(2);
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 601_000);
  onTestFinished(() => clock.mockRestore());
  await new Promise((resolve) => setTimeout(resolve, 5));
  await web.search({ query: "q" });
  expect(web.requests).toHaveLength(3);
});

test("a failure is not remembered, and a deleted archive is fetched again", async () => {
  const web = await setUp({ pages, faults: ["not_found"] });
  expect(await web.fetch({ url: URL_A })).toMatchObject({
    code: "TOOL_ERROR",
    message: expect.stringMatching(/^API 404/),
  });
  await rm(join(web.folder, (await web.fetch({ url: URL_A }))._result.result_id), { recursive: true });
  const { result_id } = (await web.fetch({ url: URL_A }))._result;
  expect(await web.read({ result_id })).toMatchObject({ offset: 0 });
});

test("a full archive still gives passages, and refuses before paying what it would have to save", async () => {
  const search = [{ title: "A", url: URL_A, summary: "x".repeat(20_000), content: LONG_PAGE.content }];
  const web = await setUp({ pages, search }, { store: { max_bytes: 100 } });
  const refusal = { code: "STORE_QUOTA", message: expect.stringContaining("Nothing was paid") };
  expect(await web.fetch({ url: URL_A })).toMatchObject(refusal);
  expect(await web.search({ query: "q", need_content: true })).toMatchObject(refusal);
  expect(web.requests).toEqual([]);
  for (const reply of [
    await web.fetch({ url: URL_A, query: "item9" }),
    await web.search({ query: "item9", question: "item9" }),
  ]) {
    expect(reply.passages[0].text).toContain("item9 is 63.");
    expect([reply.note, reply._result]).toEqual([expect.stringContaining("archive is full"), undefined]);
  }
  expect(await web.search({ query: "q" })).toMatchObject({
    results: [{ url: URL_A }],
    note: expect.stringContaining("archive is full"),
  });
});

test("a page too large for the room left is an error without a query, and is not paid for twice", async () => {
  const web = await setUp({ pages }, { store: { max_bytes: 20_000 } });
  expect(await web.fetch({ url: URL_A })).toMatchObject({ code: "STORE_QUOTA" });
  expect((await web.fetch({ url: URL_A, query: "item1" })).passages[0].heading).toBe("Part 1");
  expect(web.requests).toHaveLength(1);
});

test("another process reuses an archived page for ten minutes", async () => {
  const web = await setUp({ pages });
  const { _result } = await web.fetch({ url: URL_A });
  expect((await web.reopen().fetch({ url: URL_A, query: "item2" }))._result).toEqual(_result);
  expect(web.requests).toHaveLength(1);
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 601_000);
  onTestFinished(() => clock.mockRestore());
  await web.reopen().fetch({ url: URL_A });
  expect(web.requests).toHaveLength(2);
});

test.each(["not_found", "forbidden"])("when Fetch answers %s, the text that a search saved is used", async (fault) => {
  const faults = ({ path }) => (path.endsWith("fetch") ? fault : undefined);
  const web = await setUp({
    faults,
    search: [
      { ...LONG_PAGE, url: `${URL_A}/#top` },
      { url: `${URL_A}2`, summary: "S" },
    ],
  });
  await web.search({ query: "q", need_content: true });
  expect(await web.reopen().fetch({ url: URL_A, query: "item7" })).toMatchObject({
    title: "Guide",
    passages: [{ heading: "Part 7" }],
    note: expect.stringContaining("a search saved"),
  });
  expect(await web.fetch({ url: `${URL_A}2` })).toMatchObject({ code: "TOOL_ERROR" });
});

test("one caller's cancellation does not fail another", async () => {
  const web = await setUp({ pages, delayMs: 30 });
  const controller = new AbortController();
  const replies = Promise.all([web.fetch({ url: URL_A }, controller.signal), web.fetch({ url: URL_A })]);
  controller.abort();
  expect(await replies).toMatchObject([{ code: "TOOL_ERROR" }, { title: "Guide" }]);
  expect(web.requests).toHaveLength(1);
});

test("a slow answer does not replace the refresh that overtook it", async () => {
  const [arrived, overtaken] = [new EventEmitter(), new EventEmitter()];
  let asked = 0;
  const slowAtFirst = async () => {
    if (++asked > 1) return { title: "New", content: "Text" };
    arrived.emit("done");
    await once(overtaken, "done");
    return { title: "Old", content: "Text" };
  };
  const web = await setUp({ pages: slowAtFirst });
  const slow = web.fetch({ url: URL_A });
  await once(arrived, "done");
  await web.fetch({ url: URL_A, refresh: true });
  overtaken.emit("done");
  expect([(await slow).title, (await web.fetch({ url: URL_A })).title]).toEqual(["Old", "New"]);
});
