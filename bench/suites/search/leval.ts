import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@understudy/deepseek-sim";
import * as z from "zod";
import { holdsAnswer, type Question, type QuestionSet } from "./questions.js";

const rowSchema = z.object({ input: z.string(), instructions: z.array(z.string()), outputs: z.array(z.string()) });

/** Two files of https://github.com/OpenLMLab/LEval, from its folder `LEval-data/Open-ended-tasks`. */
export async function readLeval(folder: string): Promise<QuestionSet[]> {
  return [
    { name: "Natural Questions", pages: await readPages(join(folder, "natural_question.jsonl"), fromWikipedia) },
    { name: "QASPER", pages: await readPages(join(folder, "scientific_qa.jsonl"), fromPaper) },
  ];
}

/** Each question once, and only if its answer is a stretch of the page, since no other can be scored by script. */
async function readPages(path: string, toPage: (input: string) => Page): Promise<QuestionSet["pages"]> {
  const byInput = new Map<string, { page: Page; questions: Question[] }>();
  for (const line of (await readFile(path, "utf8")).trim().split("\n")) {
    const { input, instructions, outputs } = rowSchema.parse(JSON.parse(line));
    const { page, questions } = byInput.get(input) ?? { page: toPage(input), questions: [] };
    byInput.set(input, { page, questions });
    for (const [number, question] of instructions.entries()) {
      const answer = outputs[number] ?? "";
      const isScorable = /[\p{L}\p{N}]/u.test(answer) && !/^(?:yes|no)$/i.test(answer);
      if (!isScorable || !holdsAnswer(page.content, answer)) continue;
      if (!questions.some((known) => known.question === question)) questions.push({ question, answer });
    }
  }
  return [...byInput.values()];
}

/** The data set's tags, as the Markdown that a fetch gives. */
function fromWikipedia(input: string): Page {
  const content = input
    .replace(/<Tr>(.*?)<\/Tr>/g, (_, row: string) => `\n|${row.replace(/<\/T[dh]>/g, "|").replace(/<[^<>]*>/g, "")}`)
    .replace(/<H(\d)>/g, (_, level: string) => `\n\n${"#".repeat(Number(level))}`)
    .replace(/<(?:Li|Dd|Dt)>/g, "\n-")
    .replace(/<\/?(?:H\d|P|Table|Ul|Ol|Dl)>/g, "\n\n")
    .replace(/<\/?[A-Z][^<>\s]*>/g, "")
    .replace(/ *\n */g, "\n")
    .replace(/ {2,}/g, " ")
    .replace(/\n{3,}/g, "\n\n");
  return { title: input.slice(0, Math.max(0, input.indexOf("<"))).trim(), content };
}

/** A paper has one paragraph a line, and its headings are the short lines that are no sentences. */
function fromPaper(input: string): Page {
  const isHeading = (line: string) => /^\p{Lu}.{0,100}(?<![.:?,;])$/u.test(line) && line.split(" ").length <= 12;
  const lines = input.split("\n").filter((line) => line.trim() !== "");
  return { title: "", content: lines.map((line) => (isHeading(line) ? `## ${line}` : line)).join("\n\n") };
}
