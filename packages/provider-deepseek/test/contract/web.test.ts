import { expect, test } from "vitest";
import { createWebApi } from "../../src/web.js";
import { contractClient } from "./target.js";

const PAGE = "https://nodejs.org/api/path.html";
const pages = { [PAGE]: { title: "Path | Node.js", content: "# Path\n\npath.basename() returns the last portion." } };
const webApi = async () => createWebApi(await contractClient({ web: { pages } }));

test("search gives at most `count` results, with bodies only on request", async () => {
  const api = await webApi();
  const query = "Node.js path.basename";
  const plain = await api.search({ query, count: 3 });
  expect(plain).toMatchObject({ ok: true, malformed: 0 });
  expect([1, 2, 3]).toContain(plain.results.length);
  for (const result of plain.results)
    expect(result).toMatchObject({ url: expect.stringMatching(/^http/), content: "" });
  const full = await api.search({ query, count: 3, need_content: true });
  expect(full.results.some(({ content }) => content !== "")).toBe(true);
});

test("search refuses a query of 129 characters", async () => {
  expect(await (await webApi()).search({ query: "x".repeat(129) })).toMatchObject({ status: 400 });
});

test("fetch gives the title and the text, escaped or not", async () => {
  const page = await (await webApi()).fetch(PAGE);
  expect(page.title).toContain("Node.js");
  expect(page.content).toMatch(/path\\?\.basename/);
});

test("fetch reports a missing page as 404", async () => {
  const page = await (await webApi()).fetch("https://nodejs.org/api/no-such-page.html");
  expect(page).toMatchObject({ status: 404, message: expect.stringContaining("no readable text") });
});
