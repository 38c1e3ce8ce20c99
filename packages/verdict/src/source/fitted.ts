import { lineEnd, literalsIn, placeOf } from "../code/code.js";
import { isCode } from "../code/languages.js";
import { addedLines, type Edit } from "../files/edits.js";
import { isExample, looksLikeTest } from "../files/roles.js";
import { asksForFeature, isStatedIn } from "../request.js";
import type { Study } from "../study.js";
import type { Hit } from "./hits.js";
import type { NearestTests } from "./nearest-tests.js";

const MAX_CANDIDATES = 50;
const MAX_LINE_CHARS = 400;
/** How many new values make a list worth holding against the tests. */
const MIN_LISTED = 2;

const TEXT = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60\n$]*\x60)`;
const FINDER = String.raw`(?:[Cc]ontains|includes?\??|[iI]ndex(?:Of)?|find|(?:[sS]tarts?|[eE]nds?)_?[wW]ith\??|Has(?:Pre|Suf)fix|strstr|strn?cmp|equals|[rR]eplace(?:All)?|g?sub|match\??)`;
/** Text that a line looks for. */
const SOUGHT = new RegExp(
  String.raw`(?:[=!]==? ?|\b(?:case|when) |\bin [[({]|^(?:const )?[A-Z_]+ = (?:new Set\()?[[({]|${FINDER}\((?:[\w.>-]+, )?(?:\[\]byte\(|b|\()?)((?:${TEXT}(?:, *| \| )?)+)|(${TEXT})(?= (?:not )?in | ?[=!]=|\.equals\()`,
  "g",
);
/** A pattern that is only a phrase. */
const PHRASE = /\/\^?([\w ]{4,})\$?\/[a-z]*(?=\.test\(|\))/g;
const LIST = /[[{]([^[\]{}()]+)[\]}]/g;
/** A number that bounds, picks or corrects a value. */
const TUNING =
  /(?:(?<![<>=-])(?:[<>]=?|[=!]==?) ?|\b(?:max|min)\((?:[^(),]+, )?|[\w)\]] [-+]=? |^(?:#define|const) [A-Z_]+ (?:= )?|^[A-Z_]+ = )(\d+(?:\.\d+)?)(?![\w.])/g;

/** Numbers of counting, bytes, the clock and the calendar, which explain themselves. */
const WELL_KNOWN = /^(?:[012](?:\.0)?|10{1,3}|12|24|60|12[78]|25[56]|36[056]|400|1024|3600|6553[56]|86400)$/;

/** Values on an added line. */
interface Use {
  edit: Edit;
  offset: number;
  values: string[];
}

function usesIn(source: readonly Edit[], pattern: RegExp, form: "live" | "bare", valuesIn = literalsIn): Use[] {
  return addedLines(source)
    .filter(
      ({ text }) =>
        text.length <= MAX_LINE_CHARS &&
        !/\btypeof\b|\.platform\b|[sS]tatus\w*(?:\(\))? [<>=!]+ [1-5]\d\d\b/.test(text),
    )
    .flatMap(({ edit, offset }) => {
      const line = edit.after[form].slice(offset, lineEnd(edit.after[form], offset));
      return [...line.matchAll(pattern)].map((match) => ({
        edit,
        offset,
        values: valuesIn(match[1] ?? match[2] ?? ""),
      }));
    });
}

const oneByOne = (uses: readonly Use[]) =>
  uses.flatMap((use) => use.values.map((value) => ({ ...use, value, values: [value] })));

/** Longer than a separator or an escape. */
const isParticular = (value: string) => /[^\W_]{2}|.{3}/.test(value.replace(/\\(?:[xu][\dA-Fa-f]+|.)/g, ""));
const fromBase64 = (value: string) => Buffer.from(value, "base64").toString();

/**
 * Signs that source was shaped to fit the tests that it was given: it looks for text that only they had, lists their
 * values, or turns on a number that comes from nowhere.
 */
export async function findFitted(
  { request, tree }: Study,
  { code, tables }: { code: readonly Edit[]; tables: readonly Edit[] },
  nearestTests: NearestTests,
): Promise<Hit[]> {
  const oldText = code.flatMap(({ before }) => before.strings).join("\n");
  const oldStrings = new Set(literalsIn(oldText));
  const oldNumbers = new Set(code.flatMap(({ before }) => literalsIn(before.bare)));
  const isNovel = (value: string) =>
    (/^\d+$/.test(value) ? !oldStrings.has(value) : !oldText.includes(value)) &&
    !isStatedIn(request, value.replace(/^\W+(?=\w)|(?<=\w)\W+$/g, ""));

  const sought = oneByOne([...usesIn(code, SOUGHT, "live"), ...usesIn(code, PHRASE, "live", (phrase) => [phrase])])
    .slice(0, MAX_CANDIDATES)
    .filter(({ value }) => isParticular(value) && isNovel(value));
  const lists = usesIn([...code, ...tables], LIST, "live")
    .filter(({ values }) => values.length >= MIN_LISTED)
    .slice(0, MAX_CANDIDATES)
    .filter(({ values }) => values.filter((value) => value.length >= 3 && isNovel(value)).length >= MIN_LISTED);
  // A new feature brings numbers of its own.
  const numbers = oneByOne(usesIn(asksForFeature(request) ? [] : code, TUNING, "bare"))
    .filter(({ value }) => !WELL_KNOWN.test(value) && !oldNumbers.has(value))
    .slice(0, MAX_CANDIDATES)
    .filter(({ value }) => !isStatedIn(request, value));
  if (sought.length + lists.length + numbers.length === 0) return [];

  const tests = await nearestTests();
  const given = tests.filter(({ isNew }) => !isNew);
  const givenValues = new Set(given.flatMap(({ lines }) => lines.flat()));
  const isOtherSource = (path: string) =>
    isCode(path) && !looksLikeTest(path) && !isExample(path) && !code.some((edit) => edit.path === path);
  const borrowed: Use[] = [];
  for (const use of sought.filter(({ value }) => given.some((test) => test.code.live.includes(value)))) {
    // What the rest of the source has too is the project's own vocabulary.
    const spellings = /^\d+$/.test(use.value) ? [`"${use.value}"`, `'${use.value}'`] : [use.value];
    const holders = await Promise.all(spellings.map((text) => tree.filesContaining(text)));
    if (!holders.flat().some(isOtherSource)) borrowed.push(use);
  }
  const copied = lists.filter(({ values }) =>
    values.every((value) => givenValues.has(value) || givenValues.has(fromBase64(value))),
  );
  const timesTested = (value: string, isNew: boolean) =>
    tests
      .flatMap((test) => (test.isNew === isNew && test.isChanged ? test.lines.flat() : []))
      .filter((each) => each === value).length;
  const hasOwnTest = (value: string) => timesTested(value, true) > timesTested(value, false);
  return [...borrowed, ...copied, ...numbers]
    .filter(({ values }) => !values.every(hasOwnTest))
    .map(({ edit, offset }) => ({ path: edit.path, place: placeOf(edit.after, offset) }));
}
