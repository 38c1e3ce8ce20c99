import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@understudy/deepseek-sim";
import * as z from "zod";
import type { Question, QuestionSet } from "./questions.js";

type Language = { language: string; page: Page; questions: (Question & { id: string })[] };

/** With a model each question costs money, so only every seventh is asked across languages. */
const CROSS_LANGUAGE_STRIDE = 7;

const questionSchema = z.object({
  id: z.string(),
  question: z.string(),
  answers: z.array(z.object({ text: z.string() })),
});
const paragraphSchema = z.object({ context: z.string(), qas: z.array(questionSchema) });
const fileSchema = z.object({ data: z.array(z.object({ title: z.string(), paragraphs: z.array(paragraphSchema) })) });

/** The files of https://github.com/google-deepmind/xquad: each language on its own page, and on the English one. */
export async function readXquad(
  folder: string,
): Promise<{ sameLanguage: QuestionSet[]; crossLanguage: QuestionSet[] }> {
  const languages = await readLanguages(folder);
  const english = languages.find(({ language }) => language === "en");
  const originals = new Map(english?.questions.map((original) => [original.id, original]));
  const onEnglishPage = ({ language, questions }: Language): QuestionSet[] => {
    const sample = questions.filter((_, number) => number % CROSS_LANGUAGE_STRIDE === 0);
    const translated = sample.flatMap(({ id, question }) => {
      const original = originals.get(id);
      return original ? { question, answer: original.answer, translation: original.question } : [];
    });
    if (!english || language === "en") return [];
    return [{ name: `XQuAD, ${language} on the English page`, pages: [{ page: english.page, questions: translated }] }];
  };
  return {
    sameLanguage: languages.map(({ language, ...page }) => ({ name: `XQuAD, ${language}`, pages: [page] })),
    crossLanguage: languages.flatMap(onEnglishPage),
  };
}

/** Each `xquad.<language>.json` as one page, its articles as headings. */
async function readLanguages(folder: string): Promise<Language[]> {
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
        .flatMap(({ id, question, answers: [first] }) => (first ? { id, question, answer: first.text } : []));
      return { language, page: { title: "XQuAD", content: blocks.join("\n\n") }, questions };
    }),
  );
}
