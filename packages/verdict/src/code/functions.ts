import { blockAt, bracketEnd, lineAt, lineStart, matchesOf, perCode } from "./code.js";

export interface FunctionText {
  /** From the start of its line to the end of its parameters. */
  head: string;
  name: string;
  offset: number;
  parameters: string[];
  /** With its strings, since a template may be what uses a parameter. */
  body: string;
}

const MAX_FUNCTIONS = 2000;
const TYPE_ARGUMENTS = /(?<=\w)(?:\[[^[\]]*\]|<[^<>]*>)/g;
const FUNCTION =
  /^[ \t]*(?!(?:if|elif|else|for|foreach|while|switch|case|match|with|return)\b)(?:[\w*:<>[\]]+ +\*?){0,6}(?:\([^()\n]*\) )?(?!(?:if|for|while|switch|catch|with|elif|match|return)\b)(?<name>\w+)(?: = (?:async )?|<[^<>\n]*>)?\((?=[^\n]{0,400}[{:][ \t]*$|(?<=\bdef \w+\())/;

/** A file's functions as its text shows them. */
export const functionsIn = perCode((code): readonly FunctionText[] => {
  return matchesOf(code.bare, FUNCTION)
    .slice(0, MAX_FUNCTIONS)
    .map(({ index: offset, 0: start, groups }) => {
      const open = offset + start.length - 1;
      const close = bracketEnd(code, open);
      const lineEnding = lineStart(code.bare, close) + lineAt(code.bare, close).trimEnd().length - 1;
      const end = code.bare[lineEnding] === "{" ? bracketEnd(code, lineEnding) : blockAt(code, offset).end;
      const untyped = code.bare
        .slice(open + 1, close - 1)
        .replace(TYPE_ARGUMENTS, "")
        .replace(/[:=][^,]*/g, "");
      const at = code.path.endsWith(".go") ? 0 : -1;
      return {
        head: code.bare.slice(offset, close),
        name: groups?.name ?? "",
        offset,
        parameters: untyped.split(",").flatMap((parameter) => parameter.match(/[A-Za-z_]\w*/g)?.at(at) ?? []),
        body: code.live.slice(close, end),
      };
    });
});
