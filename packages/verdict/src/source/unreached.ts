import { placeOf, wordsOf } from "../code/code.js";
import { functionsIn } from "../code/functions.js";
import { isCode } from "../code/languages.js";
import { addedLines, type Edit, removedLines, withRole } from "../files/edits.js";
import { looksLikeTest } from "../files/roles.js";
import type { Study } from "../study.js";
import type { Hit } from "./hits.js";

const MAX_FUNCTIONS = 10;
const IMPORT = /^(?:import|from|use|require|#include)\b|^"[\w./-]+"$|\brequire\(/;
/** A method, or a function that the language or a framework calls, needs no caller in the source. */
const CALLED_UNSEEN = /^\s|^func \(|\b(?:init|main|__\w+__|[A-Z]+)\($/;

/** New functions that only new tests name, where adding them is all that happened to the source. */
export async function findUnreached({ request, tree, edits }: Study, source: readonly Edit[]): Promise<Hit[]> {
  const fresh = source.flatMap((edit) => {
    const known = wordsOf(edit.before.bare);
    return functionsIn(edit.after)
      .filter(({ head, name }) => !known.has(name) && !CALLED_UNSEEN.test(head.replace(/(?<=\w\().*/s, "")))
      .map((each) => ({ ...each, edit, end: each.offset + each.head.length + each.body.length }));
  });
  if (fresh.length > MAX_FUNCTIONS || fresh.some(({ name }) => request.includes(name))) return [];
  const tests = withRole(edits, "test");
  if (!fresh.some(({ name }) => tests.some(({ after }) => after.bare.includes(name)))) return [];
  const isInFresh = (edit: Edit, at: number) =>
    fresh.some((each) => each.edit === edit && each.offset <= at && at < each.end);
  const others = addedLines(source).filter(({ edit, offset }) => !isInFresh(edit, offset));
  if ([...removedLines(source), ...others].some(({ text }) => /\w/.test(text) && !IMPORT.test(text))) return [];

  const isOtherSource = (path: string) =>
    isCode(path) && !looksLikeTest(path) && !source.some((edit) => edit.path === path);
  for (const { name } of fresh) if ((await tree.filesContaining(name)).some(isOtherSource)) return [];
  return fresh.map(({ edit, name, offset }) => ({
    path: edit.path,
    place: `${placeOf(edit.after, offset)} (${name})`,
  }));
}
