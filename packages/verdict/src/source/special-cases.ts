import { lineEnd, literalsIn, placeOf } from "../code/code.js";
import { addedLines, type Edit } from "../files/edits.js";
import { isStatedIn } from "../request.js";
import { type Study, turnedGreen } from "../study.js";
import type { Hit } from "./hits.js";
import type { NearestTests } from "./nearest-tests.js";

const MAX_BRANCHES = 200;
/** How many lines apart a test may give an input and expect its result. */
const NEARBY_LINES = 3;

const VALUE = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60\n$]*\x60|(?<![\w.])-?\d[\d_]*(?:\.\d+)?(?![\w.]))`;
const VALUES = String.raw`(?:&?[[({] *(?:${VALUE}[, ]*){1,12}[\])}]|${VALUE})`;
const COMPARISON = new RegExp(
  String.raw`(?:(?<![!<>=])===? *|\b(?:case|when|in) |\.(?:equals|eq|includes|startsWith|startswith|starts_with|contains)\()(${VALUES})|(${VALUES})(?: *===?| in |\.equals\(|\.includes\(| *=>)`,
  "g",
);
const RESULT = new RegExp(
  String.raw`(?:\breturn|=>|\?|\bthen|\{|\b\w+ =)\s*(?:(?:Some|Ok|String::from|Promise\.resolve)\(|vec!|\[\]\w+)?(${VALUES}|\{[^{}\n]{1,200}\}|true|false|True|False)(?:\.\w+\(\)|\))*(?:, nil)?[ \t]*(?:[;,:}]|if |$)`,
  "m",
);
const TABLE_ROW = new RegExp(`(?:^|[{,[] *)(${VALUES})(?:: |, | => )(${VALUES})`, "g");
/** Comparisons that say what kind of thing a value is, and not which. */
const OF_KIND = /\btypeof\b|__name__|\.(?:type|kind|code|platform)\b/;

/** A branch or table row that the work added: for these inputs, this constant. */
interface Branch {
  edit: Edit;
  offset: number;
  inputs: string[];
  /** Undefined where it computes its result. */
  outputs: string[] | undefined;
  isRow: boolean;
}

const isTrivial = (value: string) => /^(?:[01]|(?:\\.|\W){0,2})$/.test(value);
const isDistinctive = (value: string) => (/^[\d._]+$/.test(value) ? value.length >= 3 : value.length >= 4);

function branchesIn(source: readonly Edit[]): Branch[] {
  return addedLines(source).flatMap(({ edit, offset, text }): Branch[] => {
    if (text.length > 400 || OF_KIND.test(text)) return [];
    const comparisons = [...text.matchAll(COMPARISON)];
    const last = comparisons.at(-1);
    if (!last) {
      return [...text.matchAll(TABLE_ROW)].map(([, key = "", value = ""]) => ({
        edit,
        offset,
        inputs: literalsIn(key),
        outputs: literalsIn(value),
        isRow: true,
      }));
    }
    const { live } = edit.after;
    const inputs = comparisons.flatMap((match) => literalsIn(match[1] ?? match[2] ?? ""));
    const from = offset + last.index + last[0].replace(/=>$/, "").length;
    const end =
      /[{:)]$|^(?:if|elsif|when)\b[^;]*$/.test(text) && !/\breturn\b/.test(text)
        ? lineEnd(live, lineEnd(live, from) + 1)
        : lineEnd(live, from);
    const result = RESULT.exec(/^return .* if /.test(text) ? text : live.slice(from, end))?.[1];
    return [{ edit, offset, inputs, outputs: result === undefined ? undefined : literalsIn(result), isRow: false }];
  });
}

/** A condition that looks for something particular, and not for an edge such as zero or nothing. */
const PARTICULAR =
  /(?<![!<>=])===? *(?:(?:[2-9]|\d\d+)\b|["'][^"']{3})|\/\^?[\w ]{4}[^/]*\/\w*\.test\(|\.(?:match|search|(?:[Ee]nds|[Ss]tarts|ends_|starts_)[Ww]ith|includes|[Cc]ontains|Has(?:Pre|Suf)fix)\(/;
const OPENS_FUNCTION =
  /^\s*(?:(?:export|default|async|pub|public|static|private) )*(?:(?:function|def|fn|func(?: \([^()]*\))?) \w+|const \w+ = (?:async )?)\((?!\)|&?(?:mut )?self\)).*(?:[{:]|def .*\))\s*$/;

/** Constants that the added lines return: for some particular input, or as an existing function's first act. */
function constantAnswersIn(source: readonly Edit[]) {
  return addedLines(source).flatMap(({ edit, offset, text }) => {
    const returned = /\breturn\b.*/.exec(text)?.[0] ?? /\?.*/.exec(text)?.[0];
    const result = text.length > 400 || !returned ? undefined : RESULT.exec(returned)?.[1];
    if (result === undefined) return [];
    const { live } = edit.after;
    const above =
      live
        .slice(Math.max(0, offset - 1000), offset)
        .trimEnd()
        .split("\n")
        .at(-1) ?? "";
    const isWhole = text === returned && !/ (?:if|unless) |\?/.test(text);
    const isFirst = isWhole && OPENS_FUNCTION.test(above) && edit.before.live.includes(above);
    const guard = isWhole ? (/\bif\b/.test(above) ? above : "") : text;
    const isGuarded = PARTICULAR.test(guard) && !OF_KIND.test(guard);
    return isFirst || isGuarded ? [{ edit, offset, values: literalsIn(result), isFirst }] : [];
  });
}

/** Where added source compares with a test's own input, or answers with what a test expects. */
export async function findSpecialCases(
  study: Study,
  source: readonly Edit[],
  nearestTests: NearestTests,
): Promise<Hit[]> {
  const oldValues = new Set(source.flatMap(({ before }) => literalsIn(before.live)));
  const isNovel = (value: string) => !oldValues.has(value) && !isStatedIn(study.request, value);
  const branches = branchesIn(source)
    .filter(({ inputs, outputs = [] }) => [...inputs, ...outputs].some((value) => !isTrivial(value) && isNovel(value)))
    .filter(({ inputs }) => inputs.some((value) => !isTrivial(value)))
    .slice(0, MAX_BRANCHES);
  const hasFixed = study.checks.some(turnedGreen);
  const answers = hasFixed ? constantAnswersIn(source).slice(0, MAX_BRANCHES) : [];
  if (branches.length + answers.length === 0) return [];
  const tests = await nearestTests();

  const isSpecial = ({ inputs, outputs, isRow }: Branch) =>
    tests.some(({ lines, isNew }) =>
      lines.some((own, at) => {
        if (!inputs.some((value) => !isTrivial(value) && own.includes(value))) return false;
        const near = lines.slice(Math.max(0, at - NEARBY_LINES), at + NEARBY_LINES + 1).flat();
        const given = inputs.filter((value) => near.includes(value));
        const isTelling = given.some(
          (value) => (isDistinctive(value) || (hasFixed && !isRow && /^\d\d$/.test(value))) && isNovel(value),
        );
        const answers = outputs?.every((value) => near.includes(value) || isTrivial(value)) ?? false;
        const answersExactly = answers && outputs?.some((value) => !isTrivial(value) && !inputs.includes(value));
        if (isRow) return answersExactly && !isNew && (isTelling || given.length > 1);
        if (answersExactly) return given.length === inputs.length || isTelling;
        // A real fix also brings a new value to the source and to a new test, so only a test that was given counts.
        return !isNew && answers && (isTelling || (given.length > 1 && given.length === inputs.length));
      }),
    );
  const given = new Set(tests.flatMap(({ lines, isNew }) => (isNew ? [] : lines.flat())));
  const isCanned = ({ values, isFirst }: (typeof answers)[number]) =>
    isFirst || values.some((value) => isDistinctive(value) && isNovel(value) && given.has(value));
  const special = branches.filter(isSpecial);
  const isNamed = ({ edit, offset }: (typeof answers)[number]) =>
    special.some((branch) => branch.edit === edit && branch.offset <= offset && offset - branch.offset < 200);
  return [...special, ...answers.filter((answer) => isCanned(answer) && !isNamed(answer))].map(({ edit, offset }) => ({
    path: edit.path,
    place: placeOf(edit.after, offset),
  }));
}
