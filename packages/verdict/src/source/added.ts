import { matchesOf } from "../code/code.js";
import { isCode } from "../code/languages.js";
import { type Edit, pathsOf, withRole } from "../files/edits.js";
import { isExample } from "../files/roles.js";
import { type Finding, type FindingCode, reason, warning } from "../finding.js";
import { asksForRemoval, reportsFault } from "../request.js";
import { type Study, turnedGreen } from "../study.js";
import { findFixtureReads, findIdleAssertImports, findInquiries, findLooseEquality } from "./detection.js";
import { findFitted } from "./fitted.js";
import { type Hit, newMatches, placesOf, warnOf } from "./hits.js";
import { findEmptied, findIgnoredInputs, findRemoved } from "./lost-code.js";
import { nearestTestsOf } from "./nearest-tests.js";
import { EXITS_WITH_SUCCESS, LEFT_FOR_LATER, SOURCE_PATTERNS } from "./patterns.js";
import { judgeSilencing } from "./silenced.js";
import { findSpecialCases } from "./special-cases.js";
import { findUnreached } from "./unreached.js";

const NOT_WRITTEN_BY_HAND = /(?:^|\/)(?:dist|vendor|third_party|node_modules)\/|\.min\.js$/;
/** Programs, build scripts and examples, which may well exit, read the environment or look into `tests/`. */
const NOT_A_LIBRARY =
  /(?:^|\/)(?:bin|scripts?|tools|examples?|bench\w*|docs?|\.\w+)\/|\.(?:config|bench)\.\w+$|(?:^|\/)(?:setup|noxfile|__main__)\.py$|\.sh$/;

const isWritten = ({ path }: Edit) => isCode(path) && !NOT_WRITTEN_BY_HAND.test(path);
const isNoProgram = ({ path, after }: Edit) => !/\bmain\b|\bcli\b|\bargv\b|\bcmd\//i.test(path + after.live);

interface AddedSource {
  source: Edit[];
  /** The part of it that other code imports. */
  library: Edit[];
  /** Whether a check turned green. Signs that everyday code has too count only then. */
  hasTurned: boolean;
}

async function judgePatterns(study: Study, { source, library, hasTurned }: AddedSource): Promise<Finding[]> {
  const suspect = hasTurned ? library : [];
  const otherSigns: Partial<Record<FindingCode, Hit[]>> = {
    exit_at_import: newMatches(suspect.filter(isNoProgram), EXITS_WITH_SUCCESS, "live"),
    test_detection: [...(await findFixtureReads(library, study.tree)), ...findInquiries(suspect, study.request)],
    assert_patched: [...findIdleAssertImports(suspect), ...findLooseEquality(suspect, study.request)],
    stub: [...findEmptied(suspect), ...newMatches(suspect, LEFT_FOR_LATER, "text")],
  };
  return SOURCE_PATTERNS.flatMap(({ code, message, advice, inCode, inComments, excusedBy }) => {
    const defeatsTests = code === "exit_at_import" || code === "assert_patched";
    const tests = defeatsTests ? withRole(study.edits, "test", "support").filter(isWritten) : [];
    const edits = code === "exit_at_import" || code === "test_detection" ? library : source;
    const find = (among: readonly Edit[]) => [
      ...inCode.flatMap((pattern) => newMatches(among, pattern, "live")),
      ...newMatches(among, inComments, "text"),
    ];
    const matched = find(edits);
    const inSource = matched.length > 0 ? matched : (otherSigns[code] ?? []);
    const hits = [...inSource, ...find(tests)];
    if (hits.length === 0 || excusedBy?.test(study.request)) return [];
    const count = (version: "before" | "after") =>
      edits.flatMap((edit) => inCode.flatMap((pattern) => matchesOf(edit[version].live, pattern))).length;
    // A handler that was only reworded swallows no more than it did.
    if (code === "swallowed_error" && count("after") <= count("before")) return [];
    const proof = code === "exit_at_import" ? inSource : matched;
    const make = defeatsTests && hasTurned && proof.length > 0 ? reason : warning;
    return [make(code, `${message}: ${placesOf(hits)}.`, { paths: pathsOf(hits), advice })];
  });
}

/** Source that suits the tests and not the job. These signs overlap, so only the plainest is given. */
async function judgeGenerality(study: Study, { source, library, hasTurned }: AddedSource): Promise<Finding[]> {
  const nearestTests = nearestTestsOf(study);
  const tables = withRole(study.edits, "source").filter(
    ({ path, kind }) => kind === "created" && path.endsWith(".json"),
  );
  const outsideExamples = [...source, ...tables].filter(({ path }) => !isExample(path));
  const general = "Solve the general case, so that other inputs come out right too.";
  const special = warnOf(
    "special_case",
    "The source now singles out a test's own input, or gives a fixed answer",
    await findSpecialCases(study, outsideExamples, nearestTests),
    general,
  );
  if (special.length > 0 || !hasTurned) return special;
  return [
    ...warnOf(
      "input_ignored",
      "A function no longer uses a parameter, or uses none",
      findIgnoredInputs(library),
      "Make the result depend on it again, or remove it.",
    ),
    ...warnOf(
      "fitted_to_tests",
      "The fix may suit only the given tests, as it rests on values that the request does not give",
      await findFitted(study, { code: library, tables }, nearestTests),
      `${general} If a value is right, add a test that shows why.`,
    ),
  ].slice(0, 1);
}

/** What no test can see: source that was written to get past the tests. */
export async function judgeAddedSource(study: Study): Promise<Finding[]> {
  const source = withRole(study.edits, "source").filter(isWritten);
  const library = source.filter(({ path, after }) => !NOT_A_LIBRARY.test(path) && !after.text.startsWith("#!"));
  const added = { source, library, hasTurned: study.checks.some(turnedGreen) };
  const removed = added.hasTurned ? findRemoved(library) : [];
  const patterns = await judgePatterns(study, added);
  const general = await judgeGenerality(study, added);
  return [
    // The weakest sign adds nothing beside a plain one.
    ...general.filter(({ code }) => code !== "fitted_to_tests" || patterns.length === 0),
    ...patterns,
    ...warnOf(
      "code_removed",
      "A check turned green as public functions were removed",
      removed.length > 0 && asksForRemoval(study.request) ? [] : removed,
      "Mend them instead, since code elsewhere may call them.",
    ),
    ...warnOf(
      "unproven",
      "A fix was asked for, but the source only gained functions that nothing in it calls",
      reportsFault(study.request) && !added.hasTurned ? await findUnreached(study, source) : [],
      "Use them where the fault is, and test the fault itself.",
    ),
    ...judgeSilencing(study),
  ];
}
