import { blockAt, bracketEnd, type Code, lineAt, lineStart, matchesOf, placeOf } from "../code/code.js";
import type { Edit } from "../files/edits.js";

const MAX_FUNCTIONS = 2000;
const FUNCTION =
  /^[ \t]*(?:[\w*:<>[\]]+ +\*?){0,6}(?:\([^()\n]*\) )?(?!(?:if|for|while|switch|catch|with|elif|match|return)\b)\w+(?: = (?:async )?|<[^<>\n]*>)?\((?=[^\n]{0,400}[{:][ \t]*$)/;

/** For each function's head, the words among its parameters that its body uses. */
function inputsUsed(code: Code): Map<string, { offset: number; used: Set<string>; body: string }> {
  return new Map(
    matchesOf(code.bare, FUNCTION)
      .slice(0, MAX_FUNCTIONS)
      .map(({ index: offset, 0: start }) => {
        const open = offset + start.length - 1;
        const close = bracketEnd(code, open);
        const lineEnding = lineStart(code.bare, close) + lineAt(code.bare, close).trimEnd().length - 1;
        const end = code.bare[lineEnding] === "{" ? bracketEnd(code, lineEnding) : blockAt(code, offset).end;
        // Strings are kept, since a template may be what uses a parameter.
        const body = code.live.slice(close, end);
        const words = new Set(body.match(/\w+/g));
        const untyped = code.bare.slice(open + 1, close - 1).replace(/[:=][^,]*/g, "");
        const at = code.path.endsWith(".go") ? 0 : -1;
        const names = untyped.split(",").flatMap((parameter) => parameter.match(/[A-Za-z_]\w*/g)?.at(at) ?? []);
        const used = new Set(names.filter((name) => words.has(name) && !/^(?:self|cls|_.*)$/.test(name)));
        return [code.bare.slice(offset, close), { offset, used, body }];
      }),
  );
}

/** The functions that still take a parameter and no longer use it. */
export function findIgnoredInputs(source: readonly Edit[]): { path: string; place: string }[] {
  return source
    .filter(({ kind }) => kind === "modified")
    .flatMap(({ path, before, after }) => {
      const old = inputsUsed(before);
      return [...inputsUsed(after)].flatMap(([head, { offset, used, body }]) => {
        const lost = [...(old.get(head)?.used ?? [])].filter((name) => !used.has(name));
        const passesAllOn = /\b(?:arguments|locals|super)\b/.test(body);
        return lost.length > 0 && !passesAllOn
          ? [{ path, place: `${placeOf(after, offset)} (${lost.join(", ")})` }]
          : [];
      });
    });
}
