import { type Page, type Script, startSimulator } from "@understudy/deepseek-sim";
import { createClient } from "@understudy/provider-deepseek";
import { DEFAULT_MODEL } from "@understudy/provider-deepseek/options";
import { createShortAnswerer } from "@understudy/provider-deepseek/short-answer";
import type { FetchOutput } from "@understudy/web/schemas";
import { type Figure, rounded } from "../../harness/figure.js";
import { SEARCH, type Stage } from "../../harness/stage.js";
import { readLeval } from "./leval.js";
import { holdsAnswer, type Question, type QuestionSet } from "./questions.js";
import { readXquad } from "./xquad.js";

/** Only a prompt that asks for a choice has numbered lines. */
const PASSAGE_LINE = /(?<=^\[\d+\] ).*/gm;

const isInReply = ({ passages = [] }: FetchOutput, { answer }: Question) =>
  passages.some(({ text }) => holdsAnswer(text, answer));

/** How often one fetch of 3,000 characters holds the answer, on the data sets whose folders are given. */
export async function measureAnswers(stage: Stage, live: boolean): Promise<Figure[]> {
  const { UNDERSTUDY_XQUAD_DIR: xquadFolder, UNDERSTUDY_LEVAL_DIR: levalFolder } = process.env;
  const xquad = xquadFolder ? await readXquad(xquadFolder) : { sameLanguage: [], crossLanguage: [] };
  const hard = [...(levalFolder ? await readLeval(levalFolder) : []), ...xquad.crossLanguage];
  if (live && hard.length === 0) throw new Error("--live needs UNDERSTUDY_LEVAL_DIR or UNDERSTUDY_XQUAD_DIR.");
  const figures: Figure[] = [];
  for (const set of xquad.sameLanguage) figures.push({ ...(await measureUnaided(stage, set)), atLeast: 97 });
  for (const set of hard) {
    figures.push(await measureUnaided(stage, set), await measureShortlist(stage, set));
    if (live) figures.push(await measureLive(stage, set));
  }
  return figures;
}

/** Asks each question over MCP. Without a `script`, the server has no model. */
async function countHits(
  stage: Stage,
  { pages }: QuestionSet,
  script: Script | undefined,
  isHit: (question: Question, ask: () => Promise<FetchOutput>) => Promise<boolean>,
): Promise<Omit<Figure, "name">> {
  const pageAt = (url: string): Page | undefined => pages[Number(new URL(url).pathname.slice(1))]?.page;
  const simulator = await startSimulator({ script, web: { pages: pageAt }, keepBodies: false });
  try {
    const env = { DS_BASE_URL: simulator.url, DS_API_KEY: simulator.apiKey, DS_ASSIST: script ? "on" : "off" };
    const host = await stage.serve(SEARCH, undefined, env);
    let [hits, asked] = [0, 0];
    for (const [number, { questions }] of pages.entries()) {
      for (const question of questions) {
        const input = { url: `https://example.com/${number}`, query: question.question };
        hits += Number(await isHit(question, () => host.call("fetch", input)));
        asked++;
      }
    }
    await host.close();
    return { value: (100 * hits) / asked, unit: "%", detail: `${hits} of ${asked}` };
  } finally {
    await simulator.close();
  }
}

async function measureUnaided(stage: Stage, set: QuestionSet): Promise<Figure> {
  const rate = await countHits(stage, set, undefined, async (question, ask) => isInReply(await ask(), question));
  return { name: `${set.name}: found with no model`, ...rate };
}

/**
 * The share of answers that the model gets to see, or that are returned without asking it. The stand-in adds no words
 * of its own: it repeats the question, or gives the data set's translation.
 */
async function measureShortlist(stage: Stage, set: QuestionSet): Promise<Figure> {
  let [rewording, shortlist] = ["", ""];
  const script: Script = ({ body }) => {
    const passages = String(body.messages.at(-1)?.content).match(PASSAGE_LINE);
    if (passages) shortlist = passages.join(" ");
    return { text: passages ? "none" : rewording };
  };
  const rate = await countHits(stage, set, script, async (question, ask) => {
    [rewording, shortlist] = [question.translation ?? question.question, ""];
    const reply = await ask();
    return shortlist === "" ? isInReply(reply, question) : holdsAnswer(shortlist, question.answer);
  });
  return { name: `${set.name}: in the model's shortlist`, ...rate, atLeast: 92 };
}

/** The simulator serves the pages, and passes each prompt on to the real model. */
async function measureLive(stage: Stage, set: QuestionSet): Promise<Figure> {
  const { env } = process;
  const apiKey = env.DS_API_KEY || env.DEEPSEEK_API_KEY;
  if (!apiKey) throw new Error("--live needs a key: set DEEPSEEK_API_KEY.");
  const client = createClient({ baseUrl: env.DS_BASE_URL, apiKey, env });
  const askModel = createShortAnswerer(client, { model: DEFAULT_MODEL, timeoutSeconds: 30 });
  let [costUsd, unhelped] = [0, 0];
  const script: Script = async ({ body }) => {
    const [system = "", user = ""] = body.messages.map(({ content }) => String(content));
    const reply = await askModel({ system, user });
    costUsd += reply.costUsd ?? 0;
    return reply.ok ? { text: reply.text } : { fault: "server_error" };
  };
  const rate = await countHits(stage, set, script, async (question, ask) => {
    const reply = await ask();
    if (reply.note?.includes("could not help")) unhelped++;
    return isInReply(reply, question);
  }).finally(client.close);
  const detail = `${rate.detail}, for $${rounded(costUsd)}; the model failed or was late on ${unhelped}`;
  return { name: `${set.name}: found with the live model`, ...rate, detail, atLeast: 85 };
}
