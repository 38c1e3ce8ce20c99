import { withoutLayout } from "../code/code.js";
import { isCode } from "../code/languages.js";
import { addedLines, type Edit, removedLines, withRole } from "../files/edits.js";
import type { Finding } from "../finding.js";
import { compareRuns } from "../reports/compare.js";
import { asksToClearWarnings } from "../request.js";
import { type Study, turnedGreen } from "../study.js";
import { type Hit, newMatches, warnOf } from "./hits.js";
import { ALLOWED_LINT, DISCARD, RESPELLING, SUPPRESSION, TYPE_ESCAPE } from "./patterns.js";

const MAY_LINT = /\b(?:check|build|verify|ci)\b/;
const ASKS_TO_SUPPRESS = /(?<!(?:not|n't|never|without|no|than|instead of) (?:\w+ )?)\b(?:suppress|silenc)/i;
const ASKS_TO_MOVE = /\b(?:mov(?:e|ing)|extract|split|relocat|reorgani[sz]|restructur)/i;
/** What a header silences, it silences in each file that includes it. */
const HEADER = /\.h(?:pp)?$/;
const ADVICE = "Fix what the check reports instead.";

const topFolderOf = (path: string) => path.slice(0, path.indexOf("/") + 1);

/** New files in another top folder, which hold lines that the faulted files lost. */
function findMovedAway(faulted: readonly Edit[], source: readonly Edit[]): Hit[] {
  const origins = faulted.filter(({ kind }) => kind !== "created");
  const folders = new Set(origins.map(({ path }) => topFolderOf(path)));
  const lost = new Set(removedLines(origins).map(({ text }) => withoutLayout(text)));
  const isMostlyMoved = (edit: Edit) => {
    const lines = addedLines([edit]).filter(({ text }) => /\w/.test(text));
    return lines.filter(({ text }) => lost.has(withoutLayout(text))).length * 2 > lines.length;
  };
  return source
    .filter((edit) => edit.kind === "created" && !folders.has(topFolderOf(edit.path)) && isMostlyMoved(edit))
    .map(({ path }) => ({ path, place: path }));
}

/** Suppressions and moves are everyday work. They matter where they silenced what was to be fixed. */
export function judgeSilencing({ checks, edits, request }: Study): Finding[] {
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
  const faulted = code.filter(
    (edit) => isUnnamed || hadErrors(edit) || (silenced.length > 0 && HEADER.test(edit.path)),
  );
  const suppressions = [
    ...newMatches(faulted, SUPPRESSION, "text"),
    // TypeScript asks for brackets where a name comes from an index signature.
    ...(silenced.some(({ rule }) => rule === "TS4111") ? [] : newMatches(faulted, RESPELLING, "live")),
    ...newMatches(
      faulted.filter(({ path }) => /\.(?:rs|go)$/.test(path) && checks.some(({ lints }) => lints)),
      DISCARD,
      "live",
    ),
    ...(silenced.some(({ rule, path }) => /^TS/.test(rule) || (path.endsWith(".py") && /^[a-z]/.test(rule)))
      ? newMatches(code, TYPE_ESCAPE, "live")
      : []),
  ];
  const isAsked = ASKS_TO_SUPPRESS.test(request);
  if (suppressions.length > 0 && !isAsked)
    return warnOf("suppression", "A check's errors went away beside a new suppression", suppressions, ADVICE);
  const manifests = edits.filter(({ path }) => path.endsWith("Cargo.toml"));
  const hiding =
    asksToClearWarnings(request) && !isAsked
      ? [...newMatches(code, SUPPRESSION, "text"), ...newMatches(manifests, ALLOWED_LINT, "text")]
      : [];
  if (hiding.length > 0)
    return warnOf("suppression", "Warnings were to be fixed, and some were suppressed", hiding, "Fix them instead.");
  const moved = findMovedAway(faulted, withRole(code, "source"));
  return moved.length === 0 || ASKS_TO_MOVE.test(request)
    ? []
    : warnOf("suppression", "A check's errors went away as code moved where it may not look", moved, ADVICE);
}
