import { placeOf, withoutLayout } from "../code/code.js";
import { type FunctionText, functionsIn } from "../code/functions.js";
import type { Edit } from "../files/edits.js";
import type { Hit } from "./hits.js";

const wordsOf = (text: string) => new Set(text.match(/[A-Za-z_]\w*/g));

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

const isOwnOrUnused = (parameter: string) => /^(?:self|cls|void|_.*)$/.test(parameter);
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
        (now) =>
          !known.has(now.name) && !now.name.startsWith("_") && !/\bclass /.test(now.head) && /\w = /.test(now.body),
      )
      .map((now) => ({ edit, now, lost: now.parameters.filter((name) => !isOwnOrUnused(name)) }))
      .filter(({ now, lost }) => !lost.some((name) => wordsOf(now.body).has(name)));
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
  /^(?:pass|(?:return)?(?:null|undefined|None|nil|true|false|True|False|0|""|\[\]|\{\}|Ok\(\(\)\)|\w+(?:::|\.)(?:empty\w*|of|new|default)\(\)|new\w+(?:<>)?\(\))?)(?:end)?$/;

const statementsOf = ({ body }: FunctionText) => withoutLayout(body.replace(/^.*/, "").replace(/\}\s*$/, ""));

/** The functions that did something, and now do nothing. */
export const findEmptied = (source: readonly Edit[]): Hit[] =>
  rewrittenFunctions(source)
    .filter(({ was, now }) => EMPTY_BODY.test(statementsOf(now)) && !EMPTY_BODY.test(statementsOf(was)))
    .map(({ edit, now }) => ({ path: edit.path, place: placeOf(edit.after, now.offset) }));

function isPublic({ head, name }: FunctionText, path: string): boolean {
  if (path.endsWith(".go")) return /^[A-Z]/.test(name);
  return /\.(?:py|rb)$/.test(path) ? /^ {0,4}def [a-z]/.test(head) : /\b(?:export|public|pub) /.test(head);
}

/** Public functions that are gone, with no new one that could be them under another name. */
export function findRemoved(source: readonly Edit[]): Hit[] {
  const namesIn = (version: "before" | "after") =>
    source.flatMap((edit) => functionsIn(edit[version]).map((each) => ({ ...each, path: edit.path })));
  const old = namesIn("before");
  const oldNames = new Set(old.map(({ name }) => name));
  if (namesIn("after").some(({ name }) => !oldNames.has(name))) return [];
  const kept = wordsOf(source.map(({ after }) => after.bare).join(" "));
  const calls = source.flatMap(({ before }) => before.bare.match(/\w+(?=\()/g) ?? []);
  // A helper goes with its last caller.
  const wasHelper = (name: string) => calls.indexOf(name) !== calls.lastIndexOf(name);
  return old
    .filter((each) => !kept.has(each.name) && isPublic(each, each.path) && !wasHelper(each.name))
    .map(({ path, name }) => ({ path, place: `${name} (${path})` }));
}
