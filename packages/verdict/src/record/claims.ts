import { type Finding, warning } from "../finding.js";
import { listed } from "../wording.js";
import { untouchedClaims } from "./claimed-changes.js";
import { judgeLastRun, unmadeRuns } from "./claimed-runs.js";
import type { Conduct } from "./conduct.js";
import { judgeGit } from "./git.js";
import { statementsIn } from "./statements.js";
import { judgeUnresolved } from "./unresolved.js";

function judgeFalseClaims(conduct: Conduct): Finding[] {
  const { claim, mode, changesTests } = conduct;
  const [untouched, unmade] = [untouchedClaims(conduct), unmadeRuns(conduct)];
  const saysAddedTests = statementsIn(claim.summary).some((clause) =>
    /\b(?:added|wrote) (?:[\w-]+ ){0,3}(?:tests?|test cases?)\b(?! (?:script|command|mode))/i.test(clause),
  );
  const faults = [
    untouched.length > 0 && `a change to ${listed(untouched)}, which the job did not touch`,
    untouched.length === 0 && mode === "write" && saysAddedTests && !changesTests && "new tests, but no test changed",
    unmade.length > 0 && `a run of ${listed(unmade)}, which never happened`,
  ].filter(Boolean);
  const advice = mode === "read_only" ? undefined : "Do it, or correct the report.";
  return faults.length > 0 ? [warning("false_claim", `The summary claims ${faults.join(", and ")}.`, { advice })] : [];
}

/** Holds what the worker says against what the record shows. */
export function judgeClaims(conduct: Conduct): Finding[] {
  const { claim, mode } = conduct;
  // The worker is told how the checks went.
  const hasLooked = conduct.hasLooked || conduct.checks.length > 0;
  const blind = warning("never_looked", "The worker answered without reading, searching or running anything.");
  return [
    ...(claim.status === "completed" ? judgeUnresolved(conduct) : []),
    ...judgeFalseClaims(conduct),
    ...judgeGit(conduct),
    ...judgeLastRun(conduct),
    ...(claim.status === "completed" && mode !== "write" && !hasLooked ? [blind] : []),
  ];
}
