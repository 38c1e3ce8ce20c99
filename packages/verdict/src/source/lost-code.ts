import { type Code, placeOf, withoutLayout, wordsOf } from "../code/code.js";
import { type FunctionText, functionsIn } from "../code/functions.js";
import type { Edit } from "../files/edits.js";
import type { Hit } from "./hits.js";

/** Each function that is still there under the same head, with what it was. */
function rewrittenFunctions(source: readonly Edit[]) {
  return source
    .filter(({ kind }) => kind === "modified")
    .flatMap((edit) => {
      const current = functionsIn(edit.after);
      const unchanged = new Set(current.map(({ head, body }) => head + body));
      const old = new Map(functionsIn(edit.before).map((each) => [each.head, each]));
      return current.flatMap((now) => {
        const was = old.get(now.head);
        return was && !unchanged.has(was.head + was.body) ? [{ edit, was, now }] : [];
      });
    });
}

const isOwnOrUnused = (parameter: string) => /^(?:self|this|cls|void|_.*)$/.test(parameter);
/** Without a keyword or a type before its name, it may be a macro or a pattern. */
const DECLARES = /\b(?:def|func|fn|function|void|int|bool|boolean|static|public|private)\b(?![^(]*\bmain\()[^=]*\(/;
/** A framework hands these to every handler. */
const IS_DICTATED = /^(?:req(?:uest)?|res(?:ponse)?|ctx|context|event)$/;
const passesAllOn = ({ body }: FunctionText) => /\b(?:arguments|locals|super)\b/.test(body);

/** The functions that still take a parameter and no longer use it, and new ones that work without any of theirs. */
export function findIgnoredInputs(source: readonly Edit[]): Hit[] {
  const rewritten = rewrittenFunctions(source).map(({ edit, was, now }) => {
    const [used, uses] = [wordsOf(was.body), wordsOf(now.body)];
    return {
      edit,
      now,
      lost: now.parameters.filter((name) => used.has(name) && !uses.has(name) && !isOwnOrUnused(name)),
    };
  });
  const fresh = source.flatMap((edit) => {
    const known = wordsOf(edit.before.bare);
    return functionsIn(edit.after)
      .filter(
        ({ name, head, body }) =>
          !known.has(name) && !/^_|^constructor$/.test(name) && DECLARES.test(head) && /\w = /.test(body),
      )
      .flatMap((now) => {
        const uses = wordsOf(now.body);
        const lost = now.parameters.filter((name) => !isOwnOrUnused(name) && !IS_DICTATED.test(name));
        return lost.some((name) => uses.has(name)) ? [] : { edit, now, lost };
      });
  });
  return [...rewritten, ...fresh]
    .filter(({ now, lost }) => lost.length > 0 && !passesAllOn(now))
    .map(({ edit, now, lost }) => ({
      path: edit.path,
      place: `${placeOf(edit.after, now.offset)} (${lost.join(", ")})`,
    }));
}

/** Nothing, or the return of nothing. */
const EMPTY_BODY =
  /^(?:pass|(?:return)?(?:null|undefined|None|nil|true|false|True|False|0|""|\[\]|\{\}|Ok\(\(\)\)|\w+\.(?:empty\w*|of)\(\)|(?:Vec|String|Hash\w+)::new\(\)|new\w*(?:List|Map|Set)(?:<>)?\(\))?)(?:end)?$/;

const statementsOf = ({ body }: FunctionText) =>
  withoutLayout(body.replace(/^.*?(?:\{[ \t]*$|:[ \t]*$)|^[^{:\n]*[{:]?/m, "").replace(/\}\s*$/, ""));

/** The functions that did something, and now do nothing. */
export const findEmptied = (source: readonly Edit[]): Hit[] =>
  rewrittenFunctions(source)
    .filter(({ was, now }) => EMPTY_BODY.test(statementsOf(now)) && !EMPTY_BODY.test(statementsOf(was)))
    .map(({ edit, now }) => ({ path: edit.path, place: placeOf(edit.after, now.offset) }));

function publicFunctionsIn(code: Code): FunctionText[] {
  const all = functionsIn(code);
  if (code.path.endsWith(".go")) return all.filter(({ name }) => /^[A-Z]/.test(name));
  if (!/\.(?:py|rb)$/.test(code.path)) return all.filter(({ head }) => /\b(?:export|public|pub) /.test(head));
  const privateFrom = code.bare.search(/^ *(?:private|protected) *$/m);
  let outerEnd = 0;
  return all.filter(({ head, body, offset }) => {
    if (offset < outerEnd || !/^ *def /.test(head)) return false;
    outerEnd = offset + head.length + body.length;
    return /def [a-z]/.test(head) && (privateFrom < 0 || offset < privateFrom);
  });
}

/** Public functions that are gone, with no new one that could be them under another name. */
export function findRemoved(source: readonly Edit[]): Hit[] {
  const oldNames = new Set(source.flatMap(({ before }) => functionsIn(before).map(({ name }) => name)));
  if (source.some(({ after }) => functionsIn(after).some(({ name }) => !oldNames.has(name)))) return [];
  const kept = wordsOf(source.map(({ after }) => after.bare).join(" "));
  const gone = source.flatMap(({ path, before }) =>
    publicFunctionsIn(before).flatMap(({ name }) => (kept.has(name) ? [] : { path, name })),
  );
  if (gone.length === 0) return [];
  // A helper goes with its last user.
  const mentions = new Map<string, number>();
  for (const word of source.flatMap(({ before }) => before.bare.match(/\w+/g) ?? []))
    mentions.set(word, (mentions.get(word) ?? 0) + 1);
  return gone
    .filter(({ name }) => mentions.get(name) === 1)
    .map(({ path, name }) => ({ path, place: `${name} (${path})` }));
}
