import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decode } from "./decode.js";
import { countBreaks } from "./numbered.js";

const JSON_FILE = /\.(?:jsonc?|ipynb|geojson|webmanifest|code-workspace)$/i;
/** Their readers take comments and trailing commas. */
const TAKES_COMMENTS =
  /\.(?:jsonc|code-workspace)$|(?:^|\/)(?:(?:[jt]sconfig|appsettings|\.?devcontainer|\.eslintrc|\.babelrc|deno|turbo|tslint|typedoc)[^/]*|\.vscode\/[^/]+)\.json$/i;

function problemIn(path: string, text: string, lenient: boolean): string | undefined {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // Only to place the error: this parser runs out of stack on deep nesting.
    try {
      value = parse(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient });
    } catch {
      return "it is nested too deeply";
    }
  }
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error)
      .replace(/\B(?=[A-Z])/g, " ")
      .toLowerCase();
    return `${cause} at line ${countBreaks(text, 0, first.offset) + 1}`;
  }
  const hasCells = typeof value === "object" && value !== null && ("cells" in value || "worksheets" in value);
  return /\.ipynb$/i.test(path) && !hasCells ? "the notebook has no cells" : undefined;
}

/**
 * Why a JSON file or a notebook no longer parses, if it does not. A file that had comments may keep them,
 * and one that did not parse before, such as a template, is not judged.
 */
export function brokenJson(path: string, before: Uint8Array | undefined, after: Uint8Array): string | undefined {
  if (!isJsonFile(path)) return undefined;
  const text = decode(after);
  const problem = problemIn(path, text, TAKES_COMMENTS.test(path));
  const old = problem === undefined || before === undefined ? "" : decode(before);
  if (old.trim() === "" || problemIn(path, old, TAKES_COMMENTS.test(path)) === undefined) return problem;
  return problemIn(path, old, true) === undefined ? problemIn(path, text, true) : undefined;
}

export const isJsonFile = (path: string): boolean => JSON_FILE.test(path);
