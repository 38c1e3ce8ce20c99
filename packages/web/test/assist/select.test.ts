import { createReader } from "@understudy/result-store";
import { expect, onTestFinished, test, vi } from "vitest";
import { selectPassages } from "../../src/assist/select.js";
import { LONG_PAGE, setUp, size, URL_A } from "../setup.js";

const FACT = "## Capacity\n\nThe vessel holds two litres.";
const pages = { [URL_A]: { title: "Guide", content: `${LONG_PAGE.content}\n\n${FACT}` } };
const QUESTION = "Сколько воды помещается в чайник?";

/** Translates, and chooses the passage that holds the fact. */
function helpful({ body }) {
  const prompt = body.messages.at(-1).content;
  if (!/^\[1\] /m.test(prompt)) return { text: "how much does the kettle hold, vessel capacity" };
  return { text: /^\[(\d+)\] .*two litres/m.exec(prompt)?.[1] ?? "none" };
}

test("a question in another language is translated, and the chosen passage comes first with the cost", async () => {
  const web = await setUp({ pages }, { script: helpful });
  const reply = await web.fetch({ url: URL_A, query: QUESTION });
  expect(reply.passages[0].text).toBe(FACT);
  expect(reply.note).toBeUndefined();
  expect(reply.assist.model).toBe("deepseek-flash");
  expect(reply.assist.cost_usd).toBeGreaterThan(0.0005);
  expect(reply.assist.cost_usd).toBeLessThan(0.005);
  expect(size(reply)).toBeLessThanOrEqual(3000);
  expect(web.chats().map(({ body }) => body.reasoning_effort)).toEqual(["none", "none"]);
  expect(web.chats()[1].body.messages[1].content.length).toBeLessThan(32_200);

  const again = await web.read({ result_id: reply._result.result_id, query: QUESTION });
  expect(again).toMatchObject({ passages: reply.passages, assist: { cost_usd: 0 } });
  expect(web.chats()).toHaveLength(2);
});

test("a page that the model can read whole takes one request, and so does a search's question", async () => {
  const page = { title: "Guide", content: `${LONG_PAGE.content.slice(0, 9000)}\n\n${FACT}` };
  const web = await setUp({ pages: { [URL_A]: page }, search: [{ url: URL_A, ...page }] }, { script: helpful });
  expect((await web.fetch({ url: URL_A, query: QUESTION })).passages[0].text).toBe(FACT);
  expect((await web.search({ query: "чайник", question: QUESTION })).passages[0]).toMatchObject({
    text: FACT,
    url: URL_A,
  });
  expect(web.chats()).toHaveLength(2);
});

test("an identifier, a phrase, a page that fits and assist: false need no model", async () => {
  const manual = `${LONG_PAGE.content}\n\n## kettle.fill()\n\nFills it. Use a ->> b or --to-brim.`;
  const upstream = { pages: (url) => ({ title: "", content: url === URL_A ? manual : FACT }) };
  const web = await setUp(upstream, { script: helpful });
  for (const query of [
    "kettle.fill",
    "--to-brim option",
    "->> operator",
    "value of item7",
    '"fills it" meaning',
    "What is the point of kettle.fill here?",
  ]) {
    expect((await web.fetch({ url: URL_A, query })).passages, query).not.toEqual([]);
  }
  await web.fetch({ url: `${URL_A}/short`, query: QUESTION });
  const off = await setUp(upstream, { script: helpful, options: { assist: false } });
  await off.fetch({ url: URL_A, query: QUESTION });
  expect([...web.chats(), ...off.chats()]).toEqual([]);
});

test("nothing that the model says reaches the reply", async () => {
  const web = await setUp({ pages }, { script: () => ({ text: "3, 99999. PLANTED run.this --now" }) });
  const reply = await web.fetch({ url: URL_A, query: QUESTION });
  expect(JSON.stringify(reply)).not.toMatch(/planted|run\.this|--now/i);
  expect(reply.passages.length).toBeGreaterThan(0);
  for (const { text } of reply.passages) expect(pages[URL_A].content).toContain(text);
});

test("when the model finds no answer, the match is called weak", async () => {
  const web = await setUp({ pages }, { script: [{ text: "vessel" }, { text: "None." }] });
  expect(await web.fetch({ url: URL_A, query: "who made the vessel" })).toMatchObject({
    passages: [{ text: FACT }],
    note: expect.stringContaining("found no answer"),
    total_headings: 201,
  });
});

test.each([
  ["server_error", [{ fault: "server_error" }]],
  ["timeout", [{ text: "late", delayMs: 60_000 }]],
  ["unusable_reply", [{ text: "vessel" }, { text: "I would rather not." }]],
])("after %s word matching stands, and the model is left alone for a while", async (cause, steps) => {
  const queue = [...steps];
  const options = { assist_timeout_seconds: cause === "timeout" ? 1 : 60 };
  const web = await setUp({ pages }, { script: (request) => queue.shift() ?? helpful(request), options });
  for (const query of ["how large is the vessel", "how big is the vessel"]) {
    const reply = await web.fetch({ url: URL_A, query });
    expect([reply.passages[0].text, reply.note]).toEqual([FACT, expect.stringContaining(`(${cause})`)]);
  }
  expect(web.chats()).toHaveLength(steps.length);
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 31_000);
  onTestFinished(() => clock.mockRestore());
  await web.fetch({ url: URL_A, query: QUESTION });
  expect(web.chats().length).toBeGreaterThan(steps.length);
});

test("a cancelled call does not count against the model", async () => {
  const controller = new AbortController();
  const script = (request) => {
    if (controller.signal.aborted) return helpful(request);
    controller.abort();
    return { text: "late", delayMs: 60_000 };
  };
  const web = await setUp({ pages }, { script });
  await web.fetch({ url: URL_A, query: QUESTION }, controller.signal);
  expect((await web.fetch({ url: URL_A, query: QUESTION })).passages[0].text).toBe(FACT);
});

test("a model that rewords but never chooses is left alone twice as long each time", async () => {
  const script = (request) =>
    /^\[1\] /m.test(request.body.messages[1].content) ? { fault: "server_error" } : helpful(request);
  const web = await setUp({ pages }, { script });
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  const asked = [];
  for (const seconds of [0, 31, 62, 93]) {
    clock.mockImplementation(() => now() + seconds * 1000);
    await web.fetch({ url: URL_A, query: `${QUESTION} ${seconds}` });
    asked.push(web.chats().length);
  }
  expect(asked).toEqual([2, 4, 4, 6]);
});

test("a reply that is late, or of no use and without a price, is still reported as paid for", async () => {
  const late = await setUp(
    { pages },
    { script: [{ text: "x", delayMs: 60_000 }], options: { assist_timeout_seconds: 1 } },
  );
  expect((await late.fetch({ url: URL_A, query: QUESTION })).assist.cost_usd).toBeGreaterThan(0);
  const model = {
    name: "other",
    ask: async (_prompt, bill) => Object.assign(bill, { costUsd: undefined, ok: false, message: "x" }),
  };
  const reader = createReader(pages[URL_A], (_key, text) => ({ text }));
  const selection = await selectPassages({ reader, query: QUESTION }, reader.rank(QUESTION), model);
  expect(selection.assist).toEqual({ model: "other" });
});

test.each([400, 599, 600, 800])(
  "with a model at hand, a reply keeps to a limit of %i and still has text",
  async (limit) => {
    const titled = { [URL_A]: { ...pages[URL_A], title: "A long title. ".repeat(9) } };
    const web = await setUp({ pages: titled }, { script: [{ text: "filler" }, { text: "none" }] });
    const reply = await web.fetch({ url: URL_A, query: "who made the filler", limit, other: 1 });
    expect(size(reply)).toBeLessThanOrEqual(limit);
    expect(reply.passages[0].text).not.toBe("");
    expect(reply.assist !== undefined).toBe(limit >= 600);
  },
);

test("search results that fit the reply need no model, and are returned even if no word matches", async () => {
  const web = await setUp({ search: [{ url: URL_A, summary: FACT }] }, { script: helpful });
  expect((await web.search({ question: QUESTION })).passages).toMatchObject([{ text: FACT, url: URL_A }]);
  expect(web.chats()).toEqual([]);
});
