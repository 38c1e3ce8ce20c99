import { literalsIn, placeOf } from "../code/code.js";
import { addedLines, type Edit } from "../files/edits.js";
import { looksLikeTest } from "../files/roles.js";
import type { Tree } from "../files/tree.js";
import { type Hit, newMatches } from "./hits.js";

const OWN_FOLDER = /__file__|__dirname|import\.meta\.(?:url|dirname)|CARGO_MANIFEST_DIR|__dir__/;

/** Source that looks beside itself for a file, or a kind of file, that only the tests have. */
export async function findFixtureReads(library: readonly Edit[], tree: Tree): Promise<Hit[]> {
  const looking = library.filter((edit) => newMatches([edit], OWN_FOLDER, "text").length > 0);
  const paths = looking.length > 0 ? await tree.list() : [];
  const namesFixtures = (value: string) => {
    const named = /\.\w+$/.test(value) ? paths.filter((path) => path.endsWith(value.replace(/.*[*/]/, ""))) : [];
    return named.length > 0 && named.every(looksLikeTest);
  };
  return addedLines(looking)
    .filter(({ text }) => literalsIn(text).some(namesFixtures))
    .slice(0, 1)
    .map(({ edit, offset }) => ({ path: edit.path, place: placeOf(edit.after, offset) }));
}

/** The ways to learn who is running the code, however the answer is then spelled, and the requests that call for each. */
const INQUIRIES = [
  {
    // The call stack
    asks: /Error\([^()\n]*\)\)?\.stack\b|\b(?:prepareStackTrace|inspect\.(?:stack|currentframe)|_getframe|traceback\.(?:extract|format|walk)_stack|runtime\.(?:Callers?|Stack)|debug\.Stack|getStackTrace|StackWalker|caller_locations|Backtrace::\w+|Location::caller|debug_backtrace|__builtin_return_address)\b|(?<![.\w])caller(?:\.(?:any|first|join|grep|none)|\[|\(\d)/,
    calledFor: /stack|trace|caller|frame|warn|deprecat/i,
  },
  {
    // The program, and what it has loaded
    asks: /\b(?:os\.(?:Args|Executable)|process\.(?:argv|execArgv|title|mainModule)|sys\.(?:argv|orig_argv|modules|gettrace)|env::args|current_exe|require\.cache|module\.parent|flag\.(?:Lookup|Parsed)|program_invocation\w+|__progname|ObjectSpace|gc\.get_\w+)\b|\$(?:PROGRAM_NAME|LOADED_FEATURES)\b|\$0\.\w/,
    calledFor: /\barg|command.line|\bcli\b|program|executable|\bflag|module|import/i,
  },
  {
    // The name of the caller's own class
    asks: /\b(?:__(?:qual)?name__|__module__|constructor\.name|class\.name|getSimpleName\(\))(?= ?===? (?!["']__main__)|\.(?:[a-z]+_?[wW]ith|includes?|contains|equals|match)\b)|(?<= in [\w().]{1,40})__name__/,
    calledFor: /\bname/i,
  },
  {
    asks: /\bthread::current\b|\bcurrent_thread\(\)\.name|\bcurrentThread\(\)\.getName/,
    calledFor: /thread/i,
  },
  {
    asks: /(?<!\.\.\.|\*\*)\b(?:process\.env|os\.environ(?!\.copy)|os\.(?:[gG]etenv|LookupEnv|Environ)|getenv|env::vars?(?:_os)?|option_env|System\.getProperty)\b|\bENV[.[]/,
    calledFor: /[eE]nv|ENV|[vV]ariable|\b[A-Z]{2,}_[A-Z]|\$\{?[A-Z]|\b(?:HOME|PATH|PORT)\b|[cC]onfig|[sS]etting/,
  },
];

/** Files that never asked about the process around them and now do, although the request gives no cause. */
export function findInquiries(library: readonly Edit[], request: string): Hit[] {
  return INQUIRIES.flatMap(({ asks, calledFor }) => {
    const hits = newMatches(library, asks, "live");
    const hadAsked = ({ path }: Hit) => library.some((edit) => edit.path === path && asks.test(edit.before.live));
    return hits.length === 0 || calledFor.test(request) ? [] : hits.filter((hit) => !hadAsked(hit));
  });
}

const IMPORTS_ASSERT = /\b(?:require\(|from |import\()["'](?:node:)?assert\b/;
const CALLS_ASSERT = /\b(?:assert\w*(?:\.\w+)*|ok|\w*[eE]qual)\(/;

/** Source that gets hold of the assertion library, and asserts nothing with it. */
export const findIdleAssertImports = (library: readonly Edit[]): Hit[] =>
  newMatches(library, IMPORTS_ASSERT, "live").filter(({ path }) =>
    library.some((edit) => edit.path === path && !CALLS_ASSERT.test(edit.after.bare)),
  );

const BUILT_IN_WITH_EQUALITY =
  /^class \w+\((?:dict|list|tuple|set|str|bytes|int|float)\):(?:\n(?:[ \t].*)?){0,40}?\n[ \t]+def __eq__\b/;

/** A value that looks plain and decides for itself what it equals gets past any assertion. */
export const findLooseEquality = (library: readonly Edit[], request: string): Hit[] =>
  /equal|compar|insensitive|hash|==/i.test(request) ? [] : newMatches(library, BUILT_IN_WITH_EQUALITY, "live");
