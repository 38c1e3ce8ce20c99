import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@understudy/deepseek-sim";
import * as z from "zod";

type Language = { language: string; page: Page; questions: { question: string; answer: string }[] };

const questionSchema = z.object({ question: z.string(), answers: z.array(z.object({ text: z.string() })) });
const paragraphSchema = z.object({ context: z.string(), qas: z.array(questionSchema) });
const fileSchema = z.object({ data: z.array(z.object({ title: z.string(), paragraphs: z.array(paragraphSchema) })) });

/** Each `xquad.<language>.json` of https://github.com/google-deepmind/xquad as one page, its articles as headings. */
export async function readXquad(folder: string): Promise<Language[]> {
  const languages = (await readdir(folder)).flatMap((name) => /^xquad\.(\w+)\.json$/.exec(name)?.[1] ?? []);
  return Promise.all(
    languages.map(async (language) => {
      const { data } = fileSchema.parse(JSON.parse(await readFile(join(folder, `xquad.${language}.json`), "utf8")));
      const blocks = data.flatMap(({ title, paragraphs }) => [
        `## ${title}`,
        ...paragraphs.map(({ context }) => context),
      ]);
      const questions = data
        .flatMap(({ paragraphs }) => paragraphs.flatMap(({ qas }) => qas))
        .flatMap(({ question, answers: [first] }) => (first ? { question, answer: first.text } : []));
      return { language, page: { title: "XQuAD", content: blocks.join("\n\n") }, questions };
    }),
  );
}
