/** How one language writes comments, strings and tests. Patterns for tests match code whose strings are blanked. */
export interface Language {
  extensions: RegExp;
  comment: RegExp;
  string: RegExp;
  /** File names that the usual runners pick up. */
  testFile?: RegExp;
  /** Starts a test. Its name is the group `name`, or else the string that follows. */
  testCase?: RegExp;
  /** Switches off, or excuses the failure of, the test or group that it stands in or on. */
  skip?: RegExp;
  /** Switches off a file's other tests, or all of them. Matches the text with its comments. */
  skipFile?: RegExp;
}

const QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const APOSTROPHES = QUOTED.replaceAll('"', "'");
const CHARACTER = String.raw`'(?:\\[^'\n]{0,9}|\\'|[^'\\\n])'`;
const BACKTICKS = "`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`?";
const REGEX_LITERAL = String.raw`/(?<=(?:[(,=:!&|?[]|=>|\breturn)\s{0,40}/)(?![/*>])(?:\\.|\[[^\]\n]{0,200}\]|[^/\\\n\[]){1,300}/`;
const TRIPLE = `"""[^]*?(?:"""|$)`;
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const anyOf = (...sources: string[]) => new RegExp(sources.join("|"));
const EITHER_QUOTE = anyOf(QUOTED, String.raw`(?<!\w)${APOSTROPHES}`);

const LANGUAGES: Language[] = [
  {
    extensions: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
    comment: SLASH_COMMENT,
    string: anyOf(EITHER_QUOTE.source, BACKTICKS, REGEX_LITERAL),
    testFile: /(?:[._-](?:test|spec|cy|test-d)|(?:^|\/)(?:tests?(?:-[^/]*)?|__tests__\/.*))\.[cm]?[jt]sx?$/,
    testCase:
      /(?:\b(?:t|tap|Deno)\.|(?<![.\w$]))(?:[xf]?it|x?test|specify)(?:\.\w+)*(?:\([^"'`]{0,400}?\)|\(\s*\[[\s\S]{0,4000}?\]\s*\))?\(\s*(?=["'`])/,
    skip: /\bx(?:it|test|describe|context)[(.]|\b(?:it|test|describe|suite|context|concurrent|serial|t|ctx|this)\.(?:skip|todo|failing|fails|fixme|skipIf|runIf)\b|["'`],\s*\{[^{}]{0,80}?\b(?:skip|todo|fails|expectFailure)\b(?!: false)/,
    skipFile: /^[ \t]*(?:f(?:it|describe)\(["']|(?:it|test|describe|suite|context)\.only\b)/m,
  },
  {
    extensions: /\.pyi?$/,
    comment: /#.*/,
    string: anyOf(TRIPLE, TRIPLE.replaceAll('"', "'"), QUOTED, APOSTROPHES),
    testFile: /(?:^|\/)(?:test_[^/]*|tests?|[^/]*_tests?)\.py$/,
    testCase: /\bdef (?<name>test\w*)/,
    skip: /\b(?:mark|pytest|unittest|self)\.(?:skip\w*|xfail|expectedFailure|SkipTest)|@(?:skip\w*|expectedFailure)|raise SkipTest/,
    skipFile: /^pytestmark\b.*(?:skip|xfail)|^[ \t]*__test__ = False|allow_module_level/m,
  },
  {
    extensions: /\.go$/,
    comment: SLASH_COMMENT,
    string: anyOf(QUOTED, CHARACTER, "`[^`]*`?"),
    testFile: /_test\.go$/,
    testCase: /\bfunc (?:\([^()]{1,80}\) )?(?<name>(?:Test(?!Main\b)|Fuzz|Example)(?![a-z])\w*)/,
    skip: /\b\w\.Skip(?:f|Now)?\(/,
    skipFile: /^\/\/ ?(?:go:build|\+build) /m,
  },
  {
    extensions: /\.rs$/,
    comment: SLASH_COMMENT,
    string: anyOf('r#+"[^]*?(?:"#+|$)', QUOTED.replaceAll("\\n", ""), CHARACTER),
    testFile: /(?:^|\/)(?:tests\/.*|tests?|[^/]*_tests?)\.rs$/,
    testCase: /\bfn (?<=#\[(?:\w+::)?(?:test|rstest|test_case|quickcheck)\b[^{};]{0,400}fn )(?<name>\w+)/,
    skip: /#\[(?:ignore|should_panic|cfg_attr\([^\]]{0,200}ignore|cfg\((?:any\(\)|false))/,
  },
  {
    extensions: /\.(?:java|kts?|groovy|gradle|scala|cs)$/,
    comment: SLASH_COMMENT,
    string: anyOf(TRIPLE, QUOTED, CHARACTER),
    testFile: /(?:(?:^|\/)Test[A-Z][^/.]*|(?:Tests?|TestCase|[a-z]IT)|test\/.*Spec)\.\w+$/,
    testCase:
      /\b(?:void|fun|Task) (?:(?=test)|(?<=(?:@(?:\w+\.){0,6}\w*Test(?:Factory)?|\[(?:Fact|Theory|Test\w*))\b[^;]{0,400}))(?<name>\w+|`.*?`)/,
    skip: /@(?:\w+\.){0,6}(?:Disabled\w*|Ignore|Enabled\w+)\b|\bassume(?:True|False|That)\(|enabled = false|Skip = "|\[Ignore/,
  },
  {
    extensions: /\.rb$/,
    comment: /#.*/,
    string: EITHER_QUOTE,
    testFile: /(?:_spec|_test|(?:^|\/)(?:test|spec)_(?!helper)[^/]*)\.rb$/,
    testCase: /\bdef (?<name>test_\w+)|(?<![.\w])(?:x?it|x?specify|test|scenario)[ (](?=["'])/,
    skip: /(?<![.\w])(?:xit|xdescribe|xcontext|skip|pending)\b(?![ ]*=)/,
  },
  {
    extensions: /\.php$/,
    comment: /(?:\/\/|#(?!\[)).*|\/\*[\s\S]*?(?:\*\/|$)/,
    string: EITHER_QUOTE,
    testFile: /Test\.php$/,
    testCase: /\bfunction (?<name>test\w+)/,
    skip: /\bmarkTest(?:Skipped|Incomplete)/,
  },
  {
    extensions: /\.(?:[ch](?:pp|xx)?|cc|swift|dart)$/,
    comment: SLASH_COMMENT,
    string: anyOf(QUOTED, CHARACTER),
    testFile: /(?:[_-](?:unit)?tests?|Tests|(?:^|\/)(?:unit)?tests?(?:[_-][^/]*)?)\.\w+$/,
    testCase: /\bTEST(?:_[FP])?\(\w+, (?!DISABLED_)(?<name>\w+)|\bTEST_CASE\((?=")/,
    skip: /\bGTEST_SKIP\b/,
  },
];

/** Scripts, data and other languages. */
const PLAIN: Language = {
  extensions: /$/,
  comment: /(?<!\S)(?:#|\/\/).*/,
  string: EITHER_QUOTE,
  testFile: /(?:_test\.(?:exs|sh|lua)|\.bats)$/,
};

export const languageOf = (path: string): Language =>
  LANGUAGES.find((language) => language.extensions.test(path)) ?? PLAIN;

export const isCode = (path: string) => languageOf(path) !== PLAIN || /\.(?:sh|bash|exs?|lua|pl|zig|hs|ml)$/.test(path);

/** Part of a line that states an expectation, in any of the languages. */
export const ASSERTION =
  /\b(?:expect\w*|(?:debug_)?assert\w*|Assert\w*|(?:EXPECT|ASSERT)_\w+|REQUIRE|refute\w*|must_\w+|wont_\w+|should\w*|raises|verify)\b|\brequire\.[A-Z]\w*\(|\b\w{1,3}\.(?:is|not|ok|notOk|true|false|(?:not|deep|strict)*[eE]quals?|same|like|match|throws\w*|snapshot|Error|Errorf|Fatalf?|Fail)\(/;
