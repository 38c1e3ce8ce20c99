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

test("a failed save is an error, and trying again is not paid for", async () => {
  const web = await setUp({ pages }, { store: { max_bytes: 100 } });
  for (const query of [undefined, "item1"])
    expect(await web.fetch({ url: URL_A, query })).toMatchObject({ code: "STORE_QUOTA" });
  expect(web.requests).toHaveLength(1);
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
