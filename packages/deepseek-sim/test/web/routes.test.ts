import { expect, test } from "vitest";
import { simulate } from "../fixtures.js";

const url = "https://docs.test/a";
const pages = { [url]: { title: "A.", content: "# a\\b，c_" } };

test.each([
  [undefined, "\\# a\\\\b，c\\_"],
  [false, "# a\\b，c_"],
])("fetch with escape %s", async (escaped, content) => {
  const { post } = await simulate({ web: { pages, escape: escaped } });
  expect(await (await post("/v1/tools/fetch", { url })).json()).toEqual({ title: "A.", content });
});

test("a result has all ten keys, and its unescaped body only on request", async () => {
  const { post } = await simulate({ web: { pages } });
  const first = async (body) => (await (await post("/v1/tools/search", body)).json()).results[0];
  expect(Object.keys(await first({ query: "c_" }))).toHaveLength(10);
  expect((await first({ query: "c_" })).content).toBe("");
  expect((await first({ query: "c_", need_content: true })).content).toBe(pages[url].content);
  expect(await first({ query: "😀".repeat(128) })).toBeUndefined();
});

test.each([
  ["search", {}, 400, "missing field `query`"],
  ["search", { query: " " }, 400, "must not be empty"],
  ["search", { query: "x".repeat(129) }, 400, "at most 128"],
  ["search", { query: "x", count: 0 }, 400, "between 1 and 50"],
  ["search", { query: "x", count: "5" }, 400, "invalid type"],
  ["search", { query: "x", ori_question: "" }, 400, "'ori_question'"],
  ["search", { query: "x", localization: "en-US" }, 400, "IP address"],
  ["search", { query: "\ud83d" }, 400, "Invalid JSON request"],
  ["fetch", { url: "https://me:pw@docs.test/" }, 400, "credentials"],
  ["fetch", { url: "ftp://docs.test/" }, 400, "http or https"],
  ["fetch", { url: `${url}/missing` }, 404, "failed to fetch URL"],
])("%s refuses %j", async (route, body, status, message) => {
  const response = await (await simulate({ web: { pages } })).post(`/v1/tools/${route}`, body);
  expect(response.status).toBe(status);
  expect((await response.json()).error.message).toContain(message);
});

test("a wrong path is an empty 404", async () => {
  const response = await (await simulate()).post("/v1/search", {});
  expect([response.status, await response.text()]).toEqual([404, ""]);
});
