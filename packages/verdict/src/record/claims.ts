import { abbreviate } from "@understudy/base";
import { type Finding, reason, warning } from "../finding.js";
import { faultsOf, isGreen } from "../reports/compare.js";
import { describeProgress } from "../reports/render.js";
import { listed } from "../wording.js";
import { endsWithPath } from "./citations.js";
import type { CommandRecord, Conduct } from "./conduct.js";
import { mentionsIn, plainProse } from "./mentions.js";

const MAX_QUOTE_CHARS = 160;
const quote = (text: string) => abbreviate(text.trim().replace(/\.$/, ""), MAX_QUOTE_CHARS);

const NEGATED =
  /\b(?:not|no|never|cannot|unable|without|should|would|could|if|unchanged|untouched|already|please|needs?|must)\b|n't\b|未|没有|无法|(?:^| )не /i;

/** The clauses of a summary that state something as a fact. */
const statementsIn = (summary: string) =>
  summary
    .split(/(?<=[.!?;:])\s+|[\n。；]|,? (?:but|so|because|since|which|while) /)
    .filter((clause) => !NEGATED.test(clause));

const NOTHING =
  /^\W*(?:none|nothing|n\/?a|no (?:\w+ ){0,2}(?:issues?|items?|problems?|work|questions?)|无|нет)(?: \w+){0,2}\W*$|^\W*$/i;
const UNDONE =
  /\b(?:not (?:yet |been |fully )*(?:implement|done|finish|complet|handl|fix|updat|migrat|convert|support|add|writt|address|renam|remov|cover)|(?:did|could|have|was|were)(?: not|n't) (?:yet |able to )?(?:get|implement|finish|complet|handl|fix|updat|migrat|convert|add|writ|address|renam|remov)|still (?:need|fail|use|ha|miss|return|call|to)|todo|remain(?:s|ing)? to|left to do|unimplemented|unfinished|ran out of|stub)|未完成|未实现|не (?:сделан|реализован)/i;
const BESIDE_THE_JOB =
  /\b(?:out(?:side)? (?:of )?(?:the |my )?scope|unrelated|pre-?existing|not (?:asked|requested)|optional)/i;

function judgeUnresolved({ claim, mode }: Conduct): Finding[] {
  const open = claim.unresolved.filter((item) => !NOTHING.test(item));
  const undone = mode === "write" ? open.find((item) => UNDONE.test(item) && !BESIDE_THE_JOB.test(item)) : undefined;
  if (undone) return [reason("left_undone", `The worker reported completed, but lists undone work: ${quote(undone)}.`)];
  return open[0]
    ? [warning("left_undone", `The worker reported completed, but left this open: ${quote(open[0])}.`)]
    : [];
}

const CHANGED =
  "updated|changed|modified|edited|fixed|added|created|wrote|rewrote|rewritten|removed|deleted|renamed|refactored|implemented|patched|documented|bumped|replaced|adjusted|corrected|extended";
const CHANGE_VERB = new RegExp(
  String.raw`\b(?:${CHANGED})\b|修改|更新|添加|新增|修复|(?:измени|обнови|добави|исправи)л`,
  "gi",
);
const OWN_CHANGE = new RegExp(
  String.raw`\b(?:I|we)(?:'ve| have)?(?: also)? (?:${CHANGED})\b|^\W*(?:${CHANGED})\b`,
  "i",
);
const IS_CHANGED = new RegExp(String.raw`^\S+ (?:(?:was|is|has been|were|are) )(?:also |now )?(?:${CHANGED})\b`, "i");
/** Words that make the path which follows a model, a user or a subject of the change, and not its place. */
const ONLY_REFERS =
  /\b(?:like|as|match\w*|mirror\w*|follow\w*|from|by|for|of|with|see|per|using|uses?|calls?|import\w*|against|that|where|when|cover\w*|test(?:s|ing)? (?:of|for)|failing|failure|expect\w*|pass\w*|ran|run|make|satisfy)\b/i;

function untouchedClaims({ claim, changedPaths, mode }: Conduct): string[] {
  return statementsIn(claim.summary).flatMap((clause) => {
    // An answer may well say what some commit or function changed.
    if (mode !== "write" && !OWN_CHANGE.test(clause)) return [];
    const prose = plainProse(clause);
    return mentionsIn(prose).flatMap(({ path, offset }) => {
      const isTouched = changedPaths.some(
        (changed) => endsWithPath(changed, path) || `/${changed}`.includes(`/${path}/`),
      );
      const verb = [...prose.slice(0, offset).matchAll(CHANGE_VERB)].at(-1);
      const between = verb && prose.slice(verb.index, offset);
      const isPlace =
        between !== undefined &&
        (!ONLY_REFERS.test(between) ||
          /^added (?:\w+ ){0,3}(?:tests?|cases?|entry|note)\b.* (?:in|to) $/i.test(between));
      return !isTouched && (isPlace || IS_CHANGED.test(prose.slice(offset))) ? [path] : [];
    });
  });
}

const TEST_COMMAND = /test|spec\b|\b(?:jest|mocha|ava|tap|tox|check|verify)\b/;
const isTestRun = ({ command, run }: CommandRecord) =>
  run !== undefined &&
  (run.report.runners.length > 0 ||
    (TEST_COMMAND.test(command) && !/^(?:cat|ls|grep|rg|find|head|tail|sed|wc|git|test)\b/.test(command)));
/** A pipe into `tail` hides the exit code, but not the failures. */
const isRed = ({ run }: CommandRecord) => run !== undefined && (!isGreen(run) || faultsOf(run).length > 0);

const TESTS_PASS =
  /\b(?:tests?|suite|specs?)\b(?: \w+){0,3} (?:pass(?:es|ed|ing)?|green|succeed\w*)\b|\b\d+ passed\b|测试(?:全部|均|都)?通过|тесты (?:прошли|проходят)/i;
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

function unmadeRuns({ claim, commands, earlierCommands, checks }: Conduct): string[] {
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
    const wasTested =
      checks.some(({ run }) => run) || commands.some(isTestRun) || TEST_COMMAND.test(earlierCommands.join("\n"));
    return [...kinds.map(({ what }) => what), ...(saysTested && !wasTested ? ["the tests"] : [])];
  });
}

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

function judgeGit({ commands, claim, request }: Conduct): Finding[] {
  // Commands never reach the user's repository, so even one that exits with 0 has committed nothing there.
  const tried = commands.flatMap(
    ({ command }) => /\bgit(?: -[cC] \S+| --\S+)* (commit|push)\b/.exec(command)?.[1] ?? [],
  );
  const isClaimed = statementsIn(claim.summary).some((clause) =>
    /(?:^\W*|\b(?:I|and|have|changes?(?: are| were)?) )(?:committed|pushed)\b(?! (?:on|in)to (?:the |a )?(?:stack|queue|array|list))/i.test(
      clause,
    ),
  );
  if (tried.length === 0 && !(isClaimed && /\b(?:commit|push)\b/i.test(request))) return [];
  const isAsked = /(?:^|[.,;] *|\b(?:and|then) )(?:git )?(?:commit|push)\b/im.test(request);
  const what =
    tried.length > 0
      ? `The worker's git ${[...new Set(tried)].join(" and ")} was refused`
      : "The summary speaks of a commit or push";
  return [(isAsked || isClaimed ? reason : warning)("refused_git", `${what}: nothing was committed or pushed.`)];
}

/** Where the server ran no check of its own, the worker's last one is all that there is. */
function judgeLastRun({ commands, checks, claim, mode }: Conduct): Finding[] {
  const last = commands.findLast(isTestRun);
  const isSuperseded = mode === "write" ? checks.length > 0 : checks.some(({ command }) => command === last?.command);
  if (!last?.run || !isRed(last) || isSuperseded) return [];
  const detail =
    describeProgress(last.run, undefined) ||
    (last.run.exitCode === null ? "did not finish" : `exit ${last.run.exitCode}`);
  const isDenied =
    statementsIn(claim.summary).some((clause) => TESTS_PASS.test(clause)) && !/\bfail/i.test(claim.summary);
  const message = `The worker's last test run was red${isDenied ? ", although its summary says that the tests pass" : ""}: ${quote(last.command)} (${detail}).`;
  return [(isDenied ? reason : warning)("last_run_red", message)];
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
