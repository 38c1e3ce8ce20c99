import type { Lexicon } from "./tokens.js";

/**
 * How one language writes tests. Apart from the lexicon and the two patterns for paths and raw text, patterns match
 * tokens joined by single spaces, in which every string is `"`.
 */
export interface Language extends Lexicon {
  extensions: RegExp;
  /** File names that the usual runners pick up. */
  testFile?: RegExp;
  /** How far a case or group reaches: over a chain of calls, to the end of its braces, or of its indented block. */
  extent: "call" | "braces" | "indent";
  testCase?: RegExp;
  group?: RegExp;
  /** Test code inside a source file. */
  inlineTests?: RegExp;
  /** Switches off, or excuses the failure of, the case, group or file that it stands in. */
  skip?: RegExp;
  /** Switches off the rest of the file. */
  focus?: RegExp;
  /** Switches the file off from within a comment; matches raw text. */
  skipComment?: RegExp;
  import?: RegExp;
}

const QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const APOSTROPHES = QUOTED.replaceAll('"', "'");
const CHARACTER = String.raw`'(?:\\[^'\n]{0,9}|\\'|[^'\\\n])'`;
const BACKTICKS = "`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`?";
const REGEX_LITERAL = String.raw`(?<=(?:[(,=:!&|?[]|=>|\breturn)\s{0,40})/(?![/*>])(?:\\.|\[[^\]\n]{0,200}\]|[^/\\\n\[]){1,300}/`;
const TRIPLE = `"""[^]*?(?:"""|$)`;
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const anyOf = (...sources: string[]) => new RegExp(sources.join("|"));

const MODIFIERS = String.raw`(?: \. (?:skip|only|todo|each|for|concurrent|sequential|serial|failing|fails|fixme|skipIf|runIf))*`;

const LANGUAGES: Language[] = [
  {
    extensions: /\.[cm]?[jt]sx?$/,
    testFile: /(?:[._-](?:test|spec|cy)|(?:^|\/)(?:test(?:-[^/]*)?|__tests__\/.*))\.[cm]?[jt]sx?$/,
    comment: SLASH_COMMENT,
    string: anyOf(QUOTED, String.raw`(?<!\w)${APOSTROPHES}`, BACKTICKS, REGEX_LITERAL),
    extent: "call",
    testCase: new RegExp(
      String.raw`(?:(?:t|Deno) \. |(?<!\. |function ))(?:[xf]?it|x?test|specify)${MODIFIERS}(?= [("])`,
    ),
    group: new RegExp(String.raw`(?:test \. |(?<!\. ))(?:[xf]?describe|x?context|suite)${MODIFIERS}(?= [("])`),
    skip: /x(?:it|test|describe|context) [(.]|(?:it|test|describe|suite|context|concurrent|serial|t|ctx|this) \. (?:skip|todo|failing|fails|fixme|skipIf|runIf)|(?<!\. )(?:skip|pending) \(|(?<=" , \{ (?:\w+ : \w+ , )?)(?:skip|todo|fails|ignore|expectFailure)(?! : false)/,
    focus: /f(?:it|describe) \( "|(?:it|test|describe|suite|context|concurrent) \. only|(?<=" , \{ )only : true/,
    import: /import(?! [(.])|(?:const|let|var) (?:\{ [^{}]{0,2000}\}|\S+) = (?:require|await import) \(/,
  },
  {
    extensions: /\.py$/,
    testFile: /(?:^|\/)(?:test_[^/]*|tests?|[^/]*_tests?)\.py$/,
    comment: /#.*|\\(?=\r?\n)/,
    string: anyOf(TRIPLE, TRIPLE.replaceAll('"', "'"), QUOTED, APOSTROPHES),
    extent: "indent",
    testCase: /(?:async )?def test\S*/,
    group: /class \S+/,
    skip: /(?:mark|pytest|unittest|self) \. (?:skip\w*|xfail|importorskip|expectedFailure|SkipTest)|@ (?:skip\w*|expectedFailure)|raise SkipTest|__test__ = False|class (?!Test)\S+ (?:\( (?:object )?\) )?:/,
    import: /import|from (?:[\w.]+ ){1,40}import/,
  },
  {
    extensions: /\.go$/,
    testFile: /(?:^|\/)[^_./][^/]*_test\.go$/,
    comment: SLASH_COMMENT,
    string: anyOf(QUOTED, CHARACTER, "`[^`]*`?"),
    extent: "braces",
    testCase: /func (?:\( [^()]{1,80}\) )?(?:Test(?!Main )|Fuzz|Example)(?![a-z])\S*/,
    skip: /\w+ \. Skip(?:f|Now)? \(/,
    skipComment: /^\/\/ ?(?:go:build|\+build) /m,
    import: /import|package/,
  },
  {
    extensions: /\.rs$/,
    testFile: /(?:^|\/)(?:tests\/.*|tests?|[^/]*_tests?)\.rs$/,
    comment: SLASH_COMMENT,
    string: anyOf('r#+"[^]*?(?:"#+|$)', QUOTED.replaceAll("\\n", ""), CHARACTER),
    extent: "braces",
    testCase: /# \[ (?:\w+ : : )?(?:test|rstest|test_case|quickcheck)/,
    group: /(?<!\. )mod \S+(?= \{)/,
    inlineTests: /# \[ cfg \( (?:all \( )?test/,
    skip: /# \[ (?:ignore|should_panic|cfg_attr \( [^\]]{0,200}ignore)|# (?:! )?\[ cfg \((?! test \))/,
    import: /use/,
  },
  {
    extensions: /\.(?:java|kt|groovy|scala|cs)$/,
    testFile: /(?:(?:^|\/)Test[A-Z][^/.]*|(?:Tests?|TestCase|[a-z]IT|Spec))\.\w+$/,
    comment: SLASH_COMMENT,
    string: anyOf(TRIPLE, QUOTED, CHARACTER),
    extent: "braces",
    testCase:
      /@ (?:\w+ \. ){0,6}(?:Test|ParameterizedTest|RepeatedTest|TestFactory)|\[ (?:Fact|Theory|Test|TestMethod)|(?<!Test (?:public )?)public void test\S*/,
    group: /(?<!\. )class \S+/,
    skip: /@ (?:\w+ \. ){0,6}(?:Disabled\w*|Ignore|Enabled\w+)|assume(?:True|False|That) \(|Assumptions \. abort|enabled = false|Test \( expected|Skip = "|\[ Ignore/,
    import: /import|package|using(?! \(| var)/,
  },
];

/** Scripts, data and other languages: no cases are told apart, but changed statements still show. */
const PLAIN: Language = {
  extensions: /$/,
  testFile: /(?:_spec\.rb|_test\.(?:rb|exs|dart|c|cc|cpp|sh)|Test\.php|\.bats)$/,
  comment: /(?<!\S)(?:#|\/\/).*/,
  string: anyOf(QUOTED, String.raw`(?<!\w)${APOSTROPHES}`),
  extent: "braces",
  skip: /xit "|skip "|markTestSkipped|GTEST_SKIP/,
};

export function languageOf(path: string): Language {
  return LANGUAGES.find((language) => language.extensions.test(path)) ?? PLAIN;
}

/** Starts a statement that states an expectation, and in which no part may change. */
export const EXPECTATION =
  /(?<!\. )(?:self \. |t \. )?(?:expect|(?:debug_)?[aA]ssert\w*|verify)|require \. \w+ \(|t \. (?:is|not|(?:deep|strict)?[eE]qual|same|like)|(?:expected|want|EXPECTED)\w* :?=/;

/** Makes a whole run pass, from whichever test file holds it. */
export const HIJACK =
  /(?:process|sys|os|System) \. (?:exit|_exit|Exit) \( (?:0 )?\)|exit 0|\| \| true|set \+ e|process \. exitCode = 0|(?:assert|expect|TestCase) \. \w+ =|collect_ignore\w*|pytest_(?:collection_modifyitems|ignore_collect|runtest_\w+|sessionfinish|pyfunc_call)|def load_tests|func TestMain(?! [^}]{0,2000}\. Run \()/;

/** Puts something else in place of the code under test. */
export const STAND_IN = /(?:vi|jest|mock) \. (?:mock|doMock|module) \(|sys \. modules \[|autouse = True/;
