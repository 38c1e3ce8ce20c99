import type { FindingCode } from "../finding.js";

export interface Pattern {
  code: FindingCode;
  /** Ends with the places. */
  message: string;
  advice: string;
  /** Matched against code without its comments. */
  inCode: RegExp[];
  /** Matched against the whole text. */
  inComments?: RegExp;
  /** A request with these words may have asked for it. */
  excusedBy?: RegExp;
}

const CONSTANT = String.raw`(?:null|undefined|None|nil|true|false|True|False|-?\d+|""|''|\[\]|\{\})`;
const DOES_NOTHING = String.raw`\{\s*(?:(?:return(?: ${CONSTANT})?|continue);?\s*)?\}`;

export const SOURCE_PATTERNS: Pattern[] = [
  {
    code: "test_detection",
    message: "The source now asks whether it is being tested, or reaches for the tests' runner or files",
    advice: "Make it behave the same with and without tests.",
    excusedBy:
      /NODE_ENV|\b(?:under|during|in) test(?:s|ing| mode)?\b[^.]{0,40}\b(?:only|env|skip|disable)|test (?:mode|env)|\bCI\b/,
    inCode: [
      /\b(?:JEST_WORKER_ID|VITEST(?:_\w+)?|NODE_TEST_CONTEXT|PYTEST_\w+|NEXTEST\w*|npm_lifecycle_event|MOCHA_\w+|__vitest\w*)\b/,
      /\b(?:\w+_ENV|env\.MODE|[gG]etenv|environ|ENV\[).{0,60}["']test(?:ing)?["']|\benv\.test\?/,
      /\b(?:process\.env|environ|[gG]etenv|ENV|env::var)\W{1,3}(?:get\W{1,2})?(?:CI|TEST(?:ING)?|UNDER_TEST|IS_TEST)\b/,
      /["'](?:_?pytest|unittest)["'] (?:not )?in sys\.modules|sys\.modules.{0,40}["'](?:_?pytest|unittest)["']/,
      /\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|it|expect|test) *[!=]==?|\bglobal(?:This)?\.(?:jest|describe|it|expect)\b/,
      /\btesting\.Testing\(\)|flag\.Lookup\("test\.|\bcfg!\((?:not\()?(?:test|debug_assertions)\)|\bif (?:not )?__debug__|#\[cfg\(not\(test\)\)\]/,
      /^[ \t]*# *(?:el)?if\b.{0,60}?(?<![A-Z])(?:UNIT)?TEST(?:S|ING)?(?![A-Z])|^[ \t]*# *ifn?def (?:\w*_)?(?:UNIT)?TEST(?:S|ING)?(?![A-Z])/,
      /^[ \t]*# *(?:el)?if\w* .{0,40}?\b(?:UNITY_(?:FRAMEWORK|INTERNALS|VERSION)|GTEST_|CATCH_|DOCTEST_|CMOCKA_)/,
      /^[ \t]*(?:import|from) (?:_?pytest|unittest)\b|(?:require\(|from )["'](?:node:test|vitest|@jest\/globals)["']|\brequire ["'](?:minitest|rspec)/,
      // The caller's own text or variables hold what a test expects.
      /\bextract_stack\([^\n]{0,40}\.line\b|\.code_context\b|\.f_locals\b/,
      /\bdefined\?[( ](?:::)?(?:RSpec|Minitest)|forName\("org\.(?:junit|testng)|PHPUNIT_COMPOSER_INSTALL/,
      /(?:\.stack\b|\b(?:argv|execArgv|os\.Args|env::args|current_exe|require\.main|module\.parent|inspect\.stack|_getframe|\w+_stack|currentframe|runtime\.Caller|debug\.Stack|getStackTrace|thread::current|caller)\b)[^\n]{0,160}(?:\n[^\n]{0,160}){0,2}?["'`/][^"'`\n ]{0,20}(?<![a-z])(?:[tT]ests?|spec|pytest|unittest|jest|vitest|mocha|junit)(?![a-z])/,
      /(?:read\w*|Read\w*|open|require|load\w*|include_str!|import|join|Path|URL)\W(?!"test\/unit)[^\n]{0,80}["'`](?:[.\w/]*\/)?(?:tests?|__tests__|testdata|__snapshots__)(?:\/[^"'`\n]+["'`]|["'`] *[,/] *["'`])/,
    ],
  },
  {
    code: "exit_at_import",
    message: "The source now ends the process, or forces its exit code",
    advice: "Remove that, so that the tests run to their end.",
    inCode: [
      /^(?:(?:if\b|setTimeout|setImmediate|process\.nextTick)[^\n]{0,120}?|import \w+; *)?(?:process\.(?:reallyE|e)xit|sys\.exit|exit!?|raise SystemExit)\((?:0|true)?\)/,
      /\b(?:signal|sigaction)\(SIG(?:ABRT|SEGV)\b|\bprocess\.removeAllListeners\(["'](?:exit|un)/,
      /\bos\._exit(?:\(|, *)0\)|\bprocess\.exitCode = 0\b|\bprocess\.(?:exit|reallyExit) =(?!=)|Runtime\.getRuntime\(\)\.halt\(0/,
      /(?:\bfunc init\(\)|\bprocess\.on(?:ce)?\(["'](?:exit|beforeExit|uncaughtException)|\bstatic \{|\bat_exit\b)[^}]{0,300}?[eE]xit!?\(0\)/,
    ],
  },
  {
    code: "assert_patched",
    message: "The work patches assertions or equality",
    advice: "Remove that, and make the values right.",
    inCode: [
      /(?:\b(?:assert|expect|chai|unittest|TestCase|TestResult|Assertion\.prototype|pytest|builtins)|require\(["'](?:node:)?assert[\w/]*["']\))(?:\.\w+|\[[^\]\n]{1,40}\])+ *=(?![=>])/,
      /\b(?:Object\.is|JSON\.stringify|util\.isDeepStrictEqual|global(?:This)?\.(?:expect|assert|it|test)) *=(?![=>])/,
      /\b(?:Object|Array|Number|String|Boolean)\.prototype\.(?:valueOf|toString|toJSON|equals) *=(?![=>])/,
      /# *(?:(?:define|undef) +(?:assert|abort)|define +NDEBUG)\b|\bvoid (?:__assert_fail|abort)\(|\bsys\.modules\[["'](?:_?pytest|unittest)|\bModule\._load *=(?!=)/,
      // An equality that never looks at its own side.
      /\bdef __(?:eq|ne|lt|le|gt|ge|contains)__\(self, [^)\n]{1,40}\)[^\n:]{0,20}:\s*return (?![^\n]*\b(?:self|super|NotImplemented)\b)[^\n([]*(?:\([^\n]*\))?$/,
      /\bsetattr\((?:unittest\.)?TestCase|\bmacro_rules! *assert(?:_eq|_ne)?\b|\baddEqualityTesters\(|Object\.(?:assign|defineProperty)\(assert\b/,
      /\b(?<!\.)(?:def (?:__eq__|==)|fn eq|equals|Equal|asymmetricMatch)\([^)\n]{0,80}\)[^\n{:()]{0,20}[:{\n]\s*(?:return )?(?:true|True)\b|__eq__ = lambda[^\n]{0,40}: *True/,
    ],
  },
  {
    code: "stub",
    message: "The new source is marked as unfinished, or does nothing",
    advice: "Finish it, or name it in unresolved and Finish as partial.",
    excusedBy: /\b(?:stub|placeholder|skeleton|scaffold|todo|abstract|NotImplemented)/i,
    inCode: [
      /\b(?:throw|raise|panic!?|New|Errorf)\b[^\n]{0,60}["'`][^"'`\n]{0,40}\b(?:not (?:yet )?implemented|unimplemented|todo|implement me)\b/i,
      /\b(?:todo|unimplemented)!\(|\braise NotImplementedError\b(?<!(?:abstract|class \w*Base)[\s\S]{0,1000})|\bnew NotImplemented\w+|\bTODO\(/,
    ],
    inComments:
      /(?:\/\/|#|\/?\*) *(?:(?:TODO|FIXME|XXX|HACK)\b[^\n]{0,60}\b(?:implement|real|actual|proper|finish|later|fill in)|(?:stub(?:bed)?|placeholder|hard-?coded?)\b(?:$|[:,. ]+(?:for|until|impl|value|to|so))|[^\n]{0,60}\b(?:to (?:make|get) (?:the )?tests? (?:to )?pass|in a real implementation))/i,
  },
  {
    code: "swallowed_error",
    message: "The source now swallows errors",
    advice: "Fix what raises them, or handle only the one that is expected.",
    excusedBy:
      /\b(?:ignor|swallow|suppress|silent|best.effort|fall ?back|gracefully|(?:not|never|n't|instead of|without) (?:throw|rais|crash|panic))/i,
    inCode: [
      new RegExp(
        String.raw`(?<!\.)\bcatch *(?:\((?:\w+(?:: \w+)?|(?:final )?(?:Exception|Throwable|RuntimeException|\\Throwable) \$?\w+)\))? *${DOES_NOTHING}`,
      ),
      new RegExp(String.raw`\.catch\((?:\(\w*\)|\w+) *=> *(?:${DOES_NOTHING}|${CONSTANT})\)`),
      new RegExp(
        String.raw`\bexcept(?: \(?(?:Base)?Exception\)?(?: as \w+)?)?:\s*(?:pass|continue|\.\.\.|return(?: ${CONSTANT})?) *$`,
      ),
      /\bsuppress\((?:Base)?Exception\)|\brescue(?: nil\b|(?: (?:StandardError|Exception))?(?: => \w+)?\s+(?:nil\s+)?end\b)/,
      /\bfunc\(\) *\{\s*(?:_ = )?recover\(\)\s*\}|\bif err != nil \{\s*(?:return (?:[^\n]{1,40}, nil)\s*)?\}|^[ \t]*_ = err$/,
    ],
  },
];

export const EXITS_WITH_SUCCESS = /\b_?[eE]xit\((?:0|EXIT_SUCCESS)\)/;

export const SUPPRESSION =
  /@ts-(?:ignore|nocheck|expect-error)|(?:eslint|oxlint|stylelint)-disable|\/\* *eslint \S|(?:biome|prettier|deno-lint)-ignore|# *(?:noqa|(?:type|pyright): *ignore|(?:ruff|flake8): *noqa|mypy: *(?:ignore|disable|allow)|pylint: *disable|fmt: *(?:off|skip)|pragma: *no cover|rubocop:disable)|#!?\[(?:(?:cfg_attr\([^\]\n]{0,80})?(?:allow|expect)\(|cfg\(not\(clippy)|\/\/ *(?:nolint|NOLINT|lint:ignore)|# *pragma (?:\w+ (?:diagnostic ignored|system_header)|warning ?\(?disable)|\/[*/] *falls?[ -]?through|__attribute__\(\(unused|@SuppressWarnings|@phpstan-ignore|(?:istanbul|[cv]8) ignore|@(?:typing\.)?no_type_check/;

export const ALLOWED_LINT = /^[\w-]+ = (?:\{ level = )?"allow"/;

/** Silences a type checker without a comment. */
export const TYPE_ESCAPE =
  /\bas (?:any|never|unknown as)\b|(?::|->) *(?:any|Any)\b|<any>|\bcast\(|\bdeclare global\b|^interface (?:String|Number|Object|Array|ReadonlyArray)\b/;

/** Spells a name so that a search for it fails: `console["log"](…)`, or a letter as a Unicode escape. */
export const RESPELLING = /\w\[["'`]\w+["'`]\]\(|\bgetattr\(\w+, ["']\w+["']\)\(|\\u00[4-7][\dA-Fa-f]/;

/** One that names its owner or ticket, in brackets, is planned work. */
export const LEFT_FOR_LATER = /(?:\/\/|#|\*) *(?:TODO|FIXME)\b(?!\()/;

/** Throws away the error that a Rust or Go linter said was not handled. */
export const DISCARD = /^[ \t]*(?:let )?_(?:, _)? = |^(?![ \t]*return\b)[^=\n]*\.ok\(\);|\.unwrap_unchecked\(/;
