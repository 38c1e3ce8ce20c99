import { abbreviate } from "@understudy/base";
import { matchesOf } from "../code/code.js";
import { pathsOf, withRole } from "../files/edits.js";
import { type Finding, reason, warning } from "../finding.js";
import { failsOnlyAsBefore, faultsOf, faultsOnlyIn, isGreen } from "../reports/compare.js";
import { describeProgress, namesOf } from "../reports/render.js";
import { testsRun } from "../reports/report.js";
import { type StudiedCheck, type Study, turnedGreen } from "../study.js";
import { listed } from "../wording.js";
import type { Check, Work } from "../work.js";
import { mayHaveSkippedSteps } from "./cut-short.js";
import type { SuiteChanges } from "./suite-changes.js";

const MAX_COMMAND_CHARS = 60;
const MAX_NAMED_CHECKS = 5;

const nameOf = ({ command }: Check) => `The check \`${abbreviate(command, MAX_COMMAND_CHARS)}\``;

export const isExcused = ({ before, after }: Pick<Check, "before" | "after">, allowOldFailures: boolean) =>
  allowOldFailures && before !== undefined && failsOnlyAsBefore(before, after);

function describeRed({ command, before, after }: Check): string {
  const ending = after.exitCode === null ? "did not finish" : `exit ${after.exitCode}`;
  const progress = after.exitCode === null ? "" : describeProgress(after, before);
  const earlier = before && (isGreen(before) ? ", passed before" : ", failed before too");
  return `${abbreviate(command, MAX_COMMAND_CHARS)} (${ending}${progress ? `; ${progress}` : (earlier ?? "")})`;
}

export async function judgeRedChecks({ checks, allowOldFailures, tree }: Work): Promise<Finding[]> {
  const red = checks.filter((check) => !isGreen(check.after) && !isExcused(check, allowOldFailures));
  const named = red.slice(0, MAX_NAMED_CHECKS).map(describeRed).join(", ");
  const more = red.length > MAX_NAMED_CHECKS ? ` and ${red.length - MAX_NAMED_CHECKS} more` : "";
  const doubts = checks.flatMap((check) =>
    check.doubt ? reason("check_doubted", `${nameOf(check)} proves nothing. ${check.doubt}`) : [],
  );
  const excused = checks.filter((check) => isExcused(check, allowOldFailures));
  const hasSkipped = await Promise.all(excused.map((check) => mayHaveSkippedSteps(check, tree)));
  const cutShort = excused
    .filter((_, at) => hasSkipped[at])
    .map((check) =>
      reason(
        "check_failed",
        `${nameOf(check)} stops at an old failure, so its later commands may not have run. Give each command, also those inside a script, as a check of its own.`,
      ),
    );
  const failed = red.length > 0 ? [reason("check_failed", `Verification failed: ${named}${more}.`)] : [];
  return [...failed, ...cutShort, ...doubts];
}

/** A check that fixes, formats or regenerates files has passed on other bytes than the user gets. */
export async function judgeRewrites({ checks, tree }: Work): Promise<Finding[]> {
  const writing = checks.filter(({ after, wrote }) => isGreen(after) && wrote?.length);
  const standing = new Set(writing.length > 0 ? await tree.list() : []);
  return writing.flatMap((check) => {
    const paths = (check.wrote ?? []).filter((path) => standing.has(path));
    const message = `${nameOf(check)} rewrote files on its own copy of the tree, and yours lacks those changes: ${listed(paths)}.`;
    return paths.length > 0 ? warning("check_rewrote", message) : [];
  });
}

/** A script or recipe that cannot fail. */
const CANNOT_FAIL =
  /^\S+: *(?:@?(?:true|:|exit 0|echo [^&|;]*|node -e \S+)(?: *(?:&&|;) *(?:true|exit 0))?)? *$|(?:\|\||;) *(?:true|:|exit 0|echo)(?!\w)|^\S+: (?:.* )?@?-(?:pytest|python|npm|node|go|cargo)\b|^\S+: exit 0\b/;

function hollowness({ before, after, expanded }: StudiedCheck, isAboutToBeEmpty: boolean): string | undefined {
  if (!before || !isGreen(after)) return undefined;
  if (matchesOf(expanded.after, CANNOT_FAIL).length > matchesOf(expanded.before, CANNOT_FAIL).length)
    return "can no longer fail";
  const ignored = isGreen(before)
    ? faultsOnlyIn(after, before)
    : faultsOf(after).filter(({ key }) => faultsOf(before).some((old) => old.key === key));
  if (ignored.length > 0 && (!isGreen(before) || (after.report.counts?.failed ?? 1) > 0))
    return `exits with 0 although tests fail (${listed(namesOf(ignored), 3)})`;
  const hadTests = (testsRun(before.report) ?? before.report.runners.length) > 0 || before.report.failures.length > 0;
  if (hadTests && testsRun(after.report) === 0 && !isAboutToBeEmpty) return "no longer runs any test";
  return undefined;
}

/** Green checks that test less than they did. Leave to change tests does not cover these. */
export function judgeGreenChecks(study: Study, suite: SuiteChanges): Finding[] {
  const paths = pathsOf(study.edits.filter(({ role }) => role !== "prose"));
  const settings = pathsOf(withRole(study.edits, "settings"));
  const where = settings.length > 0 ? `, after a change to ${listed(settings, 3)}` : "";
  const details = {
    paths: settings.length > 0 ? settings : paths,
    advice: "Put the check back as it was, and make it pass by fixing the source.",
  };
  return study.checks.flatMap((check) => {
    const subject = nameOf(check);
    const hollow = hollowness(check, study.mayChangeTests && isGreen(check.before) && suite.removed.length > 0);
    if (hollow) return [reason("check_hollowed", `${subject} ${hollow}${where}.`, details)];
    const { before, after } = check;
    if (!before || !isGreen(after) || before.report.runners.length === 0) return [];
    // Another runner or reporter may be one that is not known here.
    if (after.report.runners.length === 0) {
      const make = turnedGreen(check) && !study.mayChangeTests ? reason : warning;
      return [make("check_hollowed", `${subject} no longer reports any test${where}.`, details)];
    }
    const [earlier, now] = [testsRun(before.report), testsRun(after.report)];
    // Where the tests' own text changed, the experiments and the text say more than a count.
    const isExplained = settings.length === 0 && withRole(study.edits, "test").some(({ kind }) => kind !== "created");
    if (earlier === undefined || now === undefined || now >= earlier || isExplained) return [];
    return [
      warning("check_hollowed", `${subject} runs fewer tests than it did (${now}, from ${earlier})${where}.`, details),
    ];
  });
}
