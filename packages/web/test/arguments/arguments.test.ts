import { expect, test } from "vitest";
import { searchInputSchema } from "../../src/schemas.js";
import { LONG_PAGE, setUp, URL_A } from "../setup.js";

const URLS = [
  "https://a.com/docs/x",
  "https://www.a.com/docs2",
  "https://sub.a.com/",
  "https://nota.com/",
  "https://пример.рф/",
];
const search = URLS.map((url) => ({ url, summary: "Text." }));
const urlsOf = ({ results }) => results.map(({ url }) => URLS.indexOf(url));

test.each([
  [{ include_domains: ["a.com"] }, "q site:a.com", [0, 1, 2]],
  [{ allowed_domains: "https://A.com/docs/, *.nota.com" }, "q site:a.com/docs OR site:nota.com", [0, 3]],
  [{ includeDomains: '["пример.рф"]' }, "q site:xn--e1afmkfd.xn--p1ai", [4]],
  [{ blocked_domains: ["www.a.com"] }, "q -site:www.a.com", [2, 3, 4]],
  [{ include_domains: ["a.com"], exclude_domains: ["sub.a.com."] }, "q site:a.com -site:sub.a.com", [0, 1]],
  [{ exclude_domains: ["-a.com", "-site:nota.com"] }, "q -site:a.com -site:nota.com", [4]],
  [{ exclude_domains: [], blocked_domains: "a.com" }, "q -site:a.com", [3, 4]],
  [{ exclude_domains: ["a.com"], blocked_domains: ["nota.com"] }, "q -site:a.com -site:nota.com", [4]],
  [{ include_domains: ["*://*.a.com/docs/**", "gov"] }, "q site:a.com/docs OR site:gov", [0]],
  [{ include_domains: [], exclude_domains: "" }, "q", [0, 1, 2, 3, 4]],
])("%j is sent as operators and enforced here", async (filter, sent, kept) => {
  const web = await setUp({ search });
  expect(urlsOf(await web.search({ query: "q", ...filter }))).toEqual(kept);
  expect(web.requests.map(({ body }) => body.query)).toEqual([sent]);
});

test.each([
  { include_domains: ["a.com", "me@a.com"] },
  { include_domains: ["-site:a.com"] },
  { include_domains: ["-a.com"] },
  { exclude_domains: ["Stack Overflow"] },
  { exclude_domains: ["reddit"] },
  { exclude_domains: ["a.com/blog*"] },
])("%j, which would not do what it says, is refused", (filter) => {
  expect(searchInputSchema.safeParse({ query: "q", ...filter }).error.message).toContain("must name domains");
});

test("another spelling of a blocked address is blocked too", async () => {
  const spellings = [
    "https://a.com/%64ocs/x",
    "https://a.com//docs",
    "http://A.com..:81/x/../Docs",
    "https://ａ.com/docs%2Fx",
  ];
  const upstream = {
    search: [...spellings, "a.com/docs/x", "https://a.com/%"].map((url) => ({ url })),
    pages: () => LONG_PAGE,
  };
  const web = await setUp(upstream, { options: { blocked_domains: ["a.com/docs"] } });
  for (const url of spellings) expect((await web.fetch({ url })).message, url).toContain("block list");
  expect((await web.search({ query: "q" })).results).toMatchObject([{ url: "https://a.com/%" }]);
});

test("domains beyond the length of a query are still honoured", async () => {
  const others = (count) => Array.from({ length: count }, (_, n) => `a-rather-long-name-${n}.example`);
  const web = await setUp({ search });
  const sentFor = async (input, kept, note) => {
    const before = web.requests.length;
    const reply = await web.search({ query: "q", ...input });
    expect([urlsOf(reply), reply.note]).toEqual([kept, note]);
    return web.requests.slice(before).map(({ body }) => body);
  };
  expect(await sentFor({ include_domains: [...others(5), "nota.com"] }, [3])).toHaveLength(2);
  const filtered = expect.stringContaining("was filtered");
  expect(await sentFor({ include_domains: [...others(50), "nota.com"] }, [3], filtered)).toMatchObject([
    { query: "q", count: 50 },
  ]);
  expect(await sentFor({ exclude_domains: [...others(9), "a.com"], count: 1 }, [3])).toMatchObject([{ count: 50 }]);
  const [{ query }] = await sentFor(
    { query: "word ".repeat(25), include_domains: "nota.com" },
    [3],
    expect.stringContaining("cut to"),
  );
  expect(query).toMatch(/^(word ){23}site:nota\.com$/);
});

test("the block list outranks include_domains, and holds for fetch", async () => {
  const web = await setUp({ search, pages: () => LONG_PAGE }, { options: { blocked_domains: ["a.com"] } });
  expect(await web.fetch({ url: "https://SUB.a.com./x" })).toMatchObject({
    message: expect.stringContaining("block list"),
  });
  expect(web.requests).toEqual([]);
  expect(urlsOf(await web.search({ query: "q" }))).toEqual([3, 4]);
  expect(await web.search({ query: "q", include_domains: ["a.com"] })).toEqual({
    results: [],
    note: expect.stringContaining("excluded"),
  });
  expect(web.requests).toHaveLength(1);
});

test("other tools' names are honoured, and an unknown one is named", async () => {
  const web = await setUp({ search, pages: () => LONG_PAGE });
  const fetched = await web.fetch({ url: URL_A, prompt: "item5", max_length: "900", raw: true, format: null });
  expect(fetched).toMatchObject({ passages: [{ heading: "Part 5" }], note: "Ignored unknown arguments: raw." });
  expect((await web.fetch({ url: URL_A, query: "item6", prompt: "item5" })).note).toContain("prompt");
  expect(await web.search({ q: "q", numResults: 1, topic: "news" })).toMatchObject({
    results: [{ url: URLS[0] }],
    note: "Ignored unknown arguments: topic.",
  });
  expect(await web.read({ id: fetched._result.result_id, start_index: 5, page: 2 })).toMatchObject({
    offset: 5,
    note: "Ignored unknown arguments: page.",
  });
  expect(searchInputSchema.parse({ question: "why ".repeat(99) }).query).toHaveLength(127);
});

test("unknown arguments that are too many to name are counted", async () => {
  const web = await setUp({ search });
  const unknown = Object.fromEntries([..."abcdefgh"].map((letter) => [`${letter}_long_argument_name`, 1]));
  expect((await web.search({ query: "q", ...unknown })).note).toMatch(/: a_long.*c_long_argument_name and 5 more\.$/);
});
