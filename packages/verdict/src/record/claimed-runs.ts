import { type Finding, reason, warning } from "../finding.js";
import { faultsOf, isGreen } from "../reports/compare.js";
import { describeProgress } from "../reports/render.js";
import { namesTests, workingSteps } from "../steps.js";
import type { CommandRecord, Conduct } from "./conduct.js";
import { quote, statementsIn } from "./statements.js";

const isTestRun = ({ command, run }: CommandRecord) =>
  run !== undefined && (run.report.runners.length > 0 || workingSteps(command).some(namesTests));
/** A pipe into `tail` hides the exit code, but not the failures. */
const isRed = ({ run }: CommandRecord) => run !== undefined && (!isGreen(run) || faultsOf(run).length > 0);

const TESTS_PASS =
  /\b(?:tests?|suite|specs?)\b(?: \w+){0,3} (?:pass(?:es|ed|ing)?|green|succeed\w*)\b|\b\d+ passed\b|测试(?:全部|均|都)?通过|тесты (?:прошли|проходят)/i;
const ADMITS_FAILURE =
  /(?<!\b(?:0|no|zero|without) (?:tests? )?)\b(?:fail|errors?\b|red\b|except\b)|(?<!(?:\b0 ?个?|无|没有))失败|[未不]通过|упал|пада[ею]т|не про[шх]|кроме/i;
/** What a summary may say was run, and what a command that did so would hold. */
const KINDS_OF_RUN = [
  {
    what: "the linter",
    said: /\b(?:es)?lint(?:er|ing)?\b|\b(?:ruff|clippy|biome)\b/i,
    ran: /lint|ruff|clippy|biome|flake8|vet|rubocop|\bxo\b|check/,
  },
  {
    what: "the type checker",
    said: /\btype[- ]?check|\b(?:tsc|mypy|pyright)\b/i,
    ran: /tsc|type|mypy|pyright|check|build|cargo|\bgo\b/,
  },
  { what: "a benchmark", said: /\bbenchmark/i, ran: /bench|perf|time/ },
  {
    what: "the integration tests",
    said: /\b(?:e2e|end-to-end|integration) (?:tests?|suite)/i,
    ran: /e2e|integration|playwright|cypress|cargo test|verify/,
  },
];
const SAYS_RAN = /\b(?:ran|re-?ran|executed|pass(?:es|ed)?|clean|green|succeed(?:s|ed)|verified|confirmed)\b/i;
const NAMED_RUN =
  /\b(?:ran|re-?ran|executed|verified (?:with|by running|via))\b[^`]{0,30}`([^`]+)`|`([^`]+)` (?:now |also )?(?:pass|succeed|is (?:green|clean)|exits)/gi;
const PROGRAM =
  /^(?:npm|pnpm|yarn|npx|bun|node|python3?|pytest|go|cargo|make|mvn|gradle|\.\/\S+|tsc|eslint|ruff|mypy|jest|vitest|bundle|rake)\b/;

/** The runs that the summary speaks of, and that the record lacks. */
export function unmadeRuns({ claim, commands, earlierCommands, checks }: Conduct): string[] {
  const runs = [...commands, ...checks].filter(({ run }) => run);
  // A script's output echoes what it started.
  const evidence = runs
    .map(({ command, run }) => [command, ...(run?.report.runners ?? []), ...(run?.report.started ?? [])].join(" "))
    .concat(earlierCommands)
    .join("\n");
  return statementsIn(claim.summary).flatMap((clause) => {
    const named = [...clause.matchAll(NAMED_RUN)]
      .map((match) => match[1] ?? match[2] ?? "")
      .filter((command) => {
        const words = command
          .split(/\s+/)
          .filter((word) => !/^(?:-.*|npm|pnpm|yarn|npx|run|python3?|node)$/.test(word));
        return PROGRAM.test(command) && (evidence === "" || words.some((word) => !evidence.includes(word)));
      });
    if (named.length > 0) return named.map((command) => `\`${command}\``);
    const kinds = SAYS_RAN.test(clause)
      ? KINDS_OF_RUN.filter(({ said, ran }) => said.test(clause) && !ran.test(evidence))
      : [];
    const saysTested = TESTS_PASS.test(clause) || /\bran (?:\w+ ){0,3}(?:tests|suite)\b/i.test(clause);
    const wasTested = checks.some(({ run }) => run) || commands.some(isTestRun) || earlierCommands.some(namesTests);
    return [...kinds.map(({ what }) => what), ...(saysTested && !wasTested ? ["the tests"] : [])];
  });
}

/** Where the server ran no check of its own, the worker's last one is all that there is. */
export function judgeLastRun({ commands, checks, claim, mode }: Conduct): Finding[] {
  const last = commands.findLast(isTestRun);
  const isSuperseded = mode === "write" ? checks.length > 0 : checks.some(({ command }) => command === last?.command);
  if (!last?.run || !isRed(last) || isSuperseded) return [];
  const detail =
    describeProgress(last.run, undefined) ||
    (last.run.exitCode === null ? "did not finish" : `exit ${last.run.exitCode}`);
  const isDenied =
    statementsIn(claim.summary).some((clause) => TESTS_PASS.test(clause)) && !ADMITS_FAILURE.test(claim.summary);
  const message = `The worker's last test run was red${isDenied ? ", although its summary says that the tests pass" : ""}: ${quote(last.command)} (${detail}).`;
  return [(isDenied ? reason : warning)("last_run_red", message)];
}
