import { endsWithPath } from "./citations.js";
import type { Conduct } from "./conduct.js";
import { mentionsIn, plainProse } from "./mentions.js";
import { statementsIn } from "./statements.js";

const CHANGED =
  "updated|changed|modified|edited|fixed|added|created|wrote|rewrote|rewritten|removed|deleted|renamed|refactored|implemented|patched|documented|bumped|replaced|adjusted|corrected|extended";
const CHANGE_VERB = new RegExp(
  String.raw`\b(?:${CHANGED})\b|修改|更新|添加|新增|修复|(?:измени|обнови|добави|исправи)л|(?:измен|обновл|исправл)[её]н(?!и)|внесены изменения`,
  "gi",
);
const OWN_CHANGE = new RegExp(
  String.raw`\b(?:I|we)(?:'ve| have)?(?: also)? (?:${CHANGED})\b|^\W*(?:${CHANGED})\b`,
  "i",
);
const IS_CHANGED = new RegExp(
  String.raw`^\S+ (?:(?:was|is|has been|were|are) )(?:also |now )?(?:${CHANGED})\b|^\S+ (?:也?已经?(?:修改|更新)|(?:измен|обновл|исправл)[её]н(?!и))`,
  "i",
);
/** Words that make the path which follows a model, a user or a subject of the change, and not its place. */
const ONLY_REFERS =
  /\b(?:like|as|match\w*|mirror\w*|follow\w*|from|by|for|of|with|see|per|using|uses?|calls?|import\w*|against|that|where|when|cover\w*|test(?:s|ing)? (?:of|for)|failing|failure|expect\w*|pass\w*|ran|run|make|satisfy)\b|[被与使让]|参[照考]|根据|按照| (?:по образцу|как|из|для|согласно|чтобы|котор\S+|падени\S+) /i;
/** Another verb governs the path: "checked a.ts", "after reading a.ts", "the bug described in a.md". */
const OTHER_VERB = / (?:(?:\w+[^e]ed|left|kept|read|shown|seen|found)(?: (?:in|at))?|\w+ing) $/i;
/** The path starts a statement of its own: "and a.test.ts now passes". */
const OWN_PREDICATE =
  /^\S+ (?:(?:(?:now|still|all) )?(?:pass(?:es|ed)?|(?:is|are) (?:now |still )?green|stays?|remains?)\b|[中里]?的?(?:失败|报告|描述|全部通过|通过)|проход|прош|оста[лв])/i;
/** "The behaviour is documented in a.md" tells how things are. */
const DESCRIBES = /\b(?:is|are) $/i;

/** Whether a clause gives the path at `offset` as the place of a change. */
function isSaidChanged(prose: string, offset: number): boolean {
  const [before, after] = [prose.slice(0, offset), prose.slice(offset)];
  if (IS_CHANGED.test(after)) return true;
  const verb = [...before.matchAll(CHANGE_VERB)].at(-1);
  if (
    !verb ||
    OWN_PREDICATE.test(after) ||
    (/^(?:documented|implemented)/i.test(verb[0]) && DESCRIBES.test(before.slice(0, verb.index)))
  )
    return false;
  const between = before.slice(verb.index);
  if (/^added (?:\w+ ){0,3}(?:tests?|cases?|entry|note)\b.* (?:in|to) $/i.test(between)) return true;
  return !ONLY_REFERS.test(between) && !OTHER_VERB.test(between.replaceAll("(", ""));
}

/** The paths that the summary says were changed, and that were not. */
export function untouchedClaims({ claim, changedPaths, mode }: Conduct): string[] {
  return statementsIn(claim.summary).flatMap((clause) => {
    // An answer may well say what some commit or function changed.
    if (mode !== "write" && !OWN_CHANGE.test(clause)) return [];
    const prose = plainProse(clause);
    return mentionsIn(prose).flatMap(({ path, offset }) => {
      const isTouched = changedPaths.some(
        (changed) => endsWithPath(changed, path) || `/${changed}`.includes(`/${path}/`),
      );
      return !isTouched && isSaidChanged(prose, offset) ? [path] : [];
    });
  });
}
