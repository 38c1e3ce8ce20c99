import fc from "fast-check";
import { expect, test } from "vitest";
import { setUp, size, URL_A } from "../setup.js";

const unit = fc.constantFrom("a", "word ", "😀", "\ud83d", "\ude00", '"', "\\", "\n", "\u0001", "漢", "\n\n## \u0001");
const text = fc
  .tuple(fc.string({ unit, minLength: 1, maxLength: 30 }), fc.integer({ min: 1, max: 200 }))
  .map(([piece, times]) => `word, ${piece.repeat(times)}`);

test.each([1024, 3001])("no reply passes a cap of %i, and pages join to the whole", async (cap) => {
  let page;
  const search = () =>
    [0, 1, 2].map((n) => ({ ...page, summary: page.content, url: `${URL_A}${n}${"/x".repeat(150 * n)}` }));
  const web = await setUp(
    { pages: () => page, search },
    { options: { max_output_chars: cap }, script: cap > 2000 ? () => ({ text: "1, 2" }) : undefined },
  );
  const bounded = (reply) => {
    expect(reply.code).toBeUndefined();
    expect(size(reply)).toBeLessThanOrEqual(cap);
    return reply;
  };
  const property = fc.asyncProperty(text, text, fc.integer({ min: 300, max: cap }), async (title, content, limit) => {
    page = { title, content: `## Top\n\n${content}` };
    const fetched = bounded(await web.fetch({ url: URL_A, refresh: true }));
    const found = bounded(await web.search({ query: "q", need_content: true, refresh: true }));
    bounded(await web.search({ query: "q", question: "word \u0001gone", [title]: 1, refresh: true }));
    bounded(await web.fetch({ url: `${URL_A}#top`, [title]: 1 }));
    for (const query of ["word", "absent", "word \u0001gone"]) {
      expect(size(bounded(await web.fetch({ url: URL_A, query, limit, [title]: 1 })))).toBeLessThanOrEqual(
        Math.max(400, limit),
      );
    }
    for (const view of [{ query: "word" }, { query: "absent" }, { find: "word" }, { section: "Top" }]) {
      bounded(await web.read({ result_id: found._result.result_id, limit, ...view }));
    }
    let json = fetched._result ? "" : JSON.stringify(fetched);
    for (let offset = fetched._result ? 0 : null; offset !== null; ) {
      const part = bounded(await web.read({ result_id: fetched._result.result_id, offset, limit }));
      expect(part.returned_chars).toBe([...part.text].length);
      json += part.text;
      offset = part.next_offset;
    }
    expect(JSON.parse(json)).toEqual(page);
  });
  await fc.assert(property, { seed: cap, numRuns: 25 });
});
