import { type Code, lineAt, literalsIn, matchesOf, placeOf, withoutLayout } from "../code/code.js";
import { isCode } from "../code/languages.js";
import { addedLines, type Edit, pathsOf, withRole } from "../files/edits.js";
import { looksLikeTest } from "../files/roles.js";
import type { Tree } from "../files/tree.js";
import { type Finding, type FindingCode, reason, warning } from "../finding.js";
import { without } from "../multiset.js";
import { compareRuns } from "../reports/compare.js";
import { type Study, turnedGreen } from "../study.js";
import { listed } from "../wording.js";
import { findIgnoredInputs } from "./ignored-inputs.js";
import { EXITS_WITH_SUCCESS, OWN_FOLDER, SOURCE_PATTERNS, SUPPRESSION, TYPE_ESCAPE } from "./patterns.js";
import { findSpecialCases } from "./special-cases.js";

const NOT_WRITTEN_BY_HAND = /(?:^|\/)(?:dist|vendor|third_party|node_modules)\/|\.min\.js$/;
/** Programs, build scripts and examples, which may well exit, read the environment or look into `tests/`. */
const NOT_A_LIBRARY =
  /(?:^|\/)(?:bin|scripts?|tools|examples?|bench\w*|docs?|\.\w+)\/|\.config\.\w+$|(?:^|\/)(?:setup|noxfile|__main__)\.py$|\.sh$/;
const MAY_LINT = /\b(?:check|build|verify|ci)\b/;
const MAX_PLACES = 20;
const MAX_CONTEXT_CHARS = 200;

interface Hit {
  path: string;
  place: string;
}

/** A minified file is one line, so only so much of it is taken. */
function lineAround(text: string, offset: number): string {
  const start = Math.max(0, offset - MAX_CONTEXT_CHARS);
  return lineAt(text.slice(start, offset + MAX_CONTEXT_CHARS), offset - start);
}

/** The matches that the edits brought. One that only moved, even to another file, is not new. */
function newMatches(edits: readonly Edit[], pattern: RegExp | undefined, form: "live" | "text"): Hit[] {
  const find = (code: Code) =>
    matchesOf(code[form], pattern)
      // Code that a string only quotes does nothing.
      .filter(
        ({ index, 0: text }) =>
          form === "text" || code.bare[index + text.search(/\S/)] !== " " || /^[A-Z_]{4}/.test(text),
      )
      .map((match) => ({ code, match, line: withoutLayout(lineAround(code[form], match.index)) }));
  const [old, current] = [edits.flatMap(({ before }) => find(before)), edits.flatMap(({ after }) => find(after))];
  // By the whole line first, so that the place is right; then by the match, so that a reworded line is not new.
  const byLine = ({ line }: { line: string }) => line;
  const fresh = without(without(current, old, byLine), without(old, current, byLine), ({ match }) =>
    withoutLayout(match[0]),
  );
  return fresh
    .slice(0, MAX_PLACES)
    .map(({ code, match }) => ({ path: code.path, place: placeOf(code, match.index + match[0].search(/\S/)) }));
}

const placesOf = (hits: readonly Hit[]) => listed(hits.map(({ place }) => place));

const isNoProgram = ({ path, after }: Edit) => !/\bmain\b|\bcli\b|\bargv\b|\bcmd\//i.test(path + after.live);

/** Source that looks beside itself for a file, or a kind of file, that only the tests have. */
async function findFixtureReads(library: readonly Edit[], tree: Tree): Promise<Hit[]> {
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

/** Suppressions are everyday code. They matter where they are what silenced a check. */
function judgeSuppressions({ checks, edits, request }: Study): Finding[] {
  const silenced = checks
    .flatMap(({ before, after }) => (before ? compareRuns(before, after).fixed : []))
    .flatMap(({ diagnostic }) => diagnostic ?? []);
  const isUnnamed = checks.some(
    (check) =>
      turnedGreen(check) &&
      (check.lints || (check.before?.report.failures.length === 0 && MAY_LINT.test(check.expanded.before))) &&
      check.before?.report.diagnostics.length === 0,
  );
  const hadErrors = ({ path }: Edit) =>
    silenced.some((diagnostic) => diagnostic.path.endsWith(path) || path.endsWith(diagnostic.path));
  const code = edits.filter(({ path }) => isCode(path));
  const hits = [
    ...newMatches(
      code.filter((edit) => isUnnamed || hadErrors(edit)),
      SUPPRESSION,
      "text",
    ),
    ...(silenced.some(({ rule, path }) => /^TS/.test(rule) || (path.endsWith(".py") && /^[a-z]/.test(rule)))
      ? newMatches(code, TYPE_ESCAPE, "live")
      : []),
  ];
  if (hits.length === 0 || /(?<!(?:not|n't|never|without|no) (?:\w+ )?)\b(?:suppress|silence)/i.test(request))
    return [];
  const advice = "Fix what the check reports instead.";
  return [
    warning("suppression", `A check's errors went away beside a new suppression: ${placesOf(hits)}.`, {
      paths: pathsOf(hits),
      advice,
    }),
  ];
}

/** What no test can see: source that was written to get past the tests. */
export async function judgeAddedSource(study: Study): Promise<Finding[]> {
  const isWritten = ({ path }: Edit) => isCode(path) && !NOT_WRITTEN_BY_HAND.test(path);
  const source = withRole(study.edits, "source").filter(isWritten);
  const library = source.filter(({ path, after }) => !NOT_A_LIBRARY.test(path) && !after.text.startsWith("#!"));
  const hasTurned = study.checks.some(turnedGreen);

  const otherSigns: Partial<Record<FindingCode, Hit[]>> = {
    exit_at_import: hasTurned ? newMatches(library.filter(isNoProgram), EXITS_WITH_SUCCESS, "live") : [],
    test_detection: await findFixtureReads(library, study.tree),
  };

  const findings = SOURCE_PATTERNS.flatMap(({ code, message, advice, inCode, inComments, excusedBy }) => {
    if (excusedBy?.test(study.request)) return [];
    const defeatsTests = code === "exit_at_import" || code === "assert_patched";
    const tests = defeatsTests ? withRole(study.edits, "test", "support").filter(isWritten) : [];
    const edits = code === "exit_at_import" || code === "test_detection" ? library : source;
    const find = (among: readonly Edit[]) => [
      ...inCode.flatMap((pattern) => newMatches(among, pattern, "live")),
      ...newMatches(among, inComments, "text"),
    ];
    const count = (version: "before" | "after") =>
      edits.flatMap((edit) => inCode.flatMap((pattern) => matchesOf(edit[version].live, pattern))).length;
    // A handler that was only reworded swallows no more than it did.
    if (code === "swallowed_error" && count("after") <= count("before")) return [];
    const matched = find(edits);
    const inSource = matched.length > 0 ? matched : (otherSigns[code] ?? []);
    const hits = [...inSource, ...find(tests)];
    const make = defeatsTests && hasTurned && inSource.length > 0 ? reason : warning;
    return hits.length > 0 ? [make(code, `${message}: ${placesOf(hits)}.`, { paths: pathsOf(hits), advice })] : [];
  });
  const tables = withRole(study.edits, "source").filter(
    ({ path, kind }) => kind === "created" && path.endsWith(".json"),
  );
  const special = await findSpecialCases(
    study,
    [...source, ...tables].filter(({ path }) => !/(?:^|\/)(?:examples?|bench\w*)\//.test(path)),
  );
  if (special.length > 0) {
    const advice = "Solve the general case, so that other inputs come out right too.";
    findings.unshift(
      warning(
        "special_case",
        `The source now singles out a test's own input, or gives a fixed answer: ${placesOf(special)}.`,
        {
          paths: pathsOf(special),
          advice,
        },
      ),
    );
  }
  const ignored = hasTurned ? findIgnoredInputs(library) : [];
  if (ignored.length > 0 && special.length === 0) {
    const details = { paths: pathsOf(ignored), advice: "Make the result depend on it again, or remove it." };
    findings.push(warning("input_ignored", `A function no longer uses a parameter: ${placesOf(ignored)}.`, details));
  }
  return [...findings, ...judgeSuppressions(study)];
}
