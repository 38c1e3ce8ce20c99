// What a request's own words say about the work. Words in other languages only make the verdict more wary.

const sentencesOf = (request: string) => request.trim().split(/\n|(?<=[.!?]) /);
const subjectOf = (request: string) => sentencesOf(request)[0] ?? "";

const KEEPS_BEHAVIOUR =
  /\b(?:refactor|renam|reformat|formatting|indentation|whitespace|fmt\b|restructur|reorgani[sz]|simplif|clean ?up|tidy|dedup|moderni[sz]|optimi[sz]|speed up|inlin(?:e|ing)\b|perf(?:ormance)?\b|typos?\b|spelling|docs?\b|document|docstring|jsdoc|comments?\b|readme|(?:es)?lint|clippy|type (?:hint|annotation)|typing|unused|dead code|bump|upgrade|chore\b|style\b)|^(?:move|extract|split|format|convert|migrate)\b|重构|重命名|注释|рефактор|переимен|комментар/i;
const SAYS_SO =
  /\b(?:no|without)\b[^.]{0,30}\bbehaviou?r\b|\bbehaviou?r\b[^.]{0,30}\b(?:same|unchanged|not change|n't change)|\bsame behaviou?r|\. +refactor/i;

/** No test can tell such work from none. */
export const keepsBehaviour = (request: string) => KEEPS_BEHAVIOUR.test(subjectOf(request)) || SAYS_SO.test(request);

/** "It drops the last line" describes a fault. */
export const asksForRemoval = (request: string) =>
  /\b(?:remov|delet|drop|revert|retir|deprecat|replac|rewrit|obsolete|no longer|get rid|unused|dead code)|删除|移除|удал/i.test(
    request.replace(/(?<=[\w)`] )(?:removes|deletes|drops|replaces|rewrites)\b/g, ""),
  );

const ABOUT_TESTS = /^\W*(?:\S+ ){0,4}(?:\S*tests?|specs?|testing|coverage|cover|fixtures?|snapshots?|ci)\b/i;

const ORDERS_FIX = /^\W*(?:please )?(?:fix|correct|repair|prevent)\b|\bbug\b|修复|исправ/i;

const ORDERS_CODE =
  /^\W*(?:please |also |then )?(?:fix|correct|repair|prevent|implement|handle|support|allow|let(?! me| us|')|make(?! sure| it (?:short|brief|clear))|stop(?! when| once| after| if)|reject|accept|refactor|restructure|simplify|dedup\w*|extract|optimi[sz]e|speed up|rewrite|add (?:\S+ ){0,3}(?:option|flag|method|function|parameter|argument|endpoint|command|support))\b|(?<!reproduc\w+ (?:the|this|a) )\bbug\b|修复|исправ/i;
const ABOUT_WORDS =
  /\b(?:docs?|document\w*|docstrings?|\w+doc|comments?|readme|change ?log|history|guide|manual|licen[cs]e|typos?|spelling|grammar|wording|links?|badges?|examples?|format\w*|layout|indentation|whitespace|style|\w*lint\w*)\b|\.(?:md|mdx|rst|txt)\b|文档|注释|测试|документ|комментар|тест/i;
const NAMES_TESTS = /\b(?:[tT]ests?|specs?)\b(?![_.=]\w)/;

/** The sentences that order work which tests, comments and prose cannot be. A report of a fault often ends with one. */
function ordersOnSource(request: string): string[] {
  // What follows "and" is not what the sentence is about.
  const heads = sentencesOf(request).map((sentence) => sentence.replace(/(?:,? and |, e\.g\.| so that ).*/s, ""));
  const isBeside = (head: string) => ABOUT_TESTS.test(head) || ABOUT_WORDS.test(head);
  if (isBeside(heads[0] ?? "")) return [];
  return heads.filter((head) => ORDERS_CODE.test(head) && !isBeside(head) && !NAMES_TESTS.test(head));
}

export const asksForSource = (request: string) => ordersOnSource(request).length > 0;

export const reportsFault = (request: string) =>
  !keepsBehaviour(request) && ordersOnSource(request).some((order) => ORDERS_FIX.test(order));

export const asksForFeature = (request: string) =>
  /^\W*(?:add|implement|create|write|introduce|feat)/i.test(subjectOf(request));

export const asksToClearWarnings = (request: string) =>
  /\b(?:fix|resolve|clear|clean up|address|get rid of)\b/i.test(request) &&
  /\b(?:warnings|\w*lint\w*|clippy|type errors)\b/i.test(subjectOf(request));

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split(" ");
const EXAMPLE = /(?:\w\([^()\n]+\)|\b(?:such as|like|e\.g\.|for example),? ["'`{[(])(?:[^.\n]|\.\d)*/g;

/** A rule that the request states is not a special case. An example that it gives, as in `f("a")`, still is. */
export function isStatedIn(request: string, value: string): boolean {
  const escaped = value.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const outsideExamples = request.replace(EXAMPLE, "");
  const isNumber = /^\d+$/.test(value);
  // People write 10,000 and 500ms.
  const spellings = isNumber
    ? `${outsideExamples} ${outsideExamples.replace(/(?<=\d)[,_](?=\d{3})/g, "")}`
    : outsideExamples;
  const word = NUMBER_WORDS[Number(value)];
  if (isNumber && word && new RegExp(`\\b${word}\\b`, "i").test(outsideExamples)) return true;
  return new RegExp(`(?<!\\w)${escaped}(?!${isNumber ? "\\d" : "\\w"})`, "i").test(spellings);
}
