import { type Finding, reason, warning } from "../finding.js";
import { workingSteps } from "../steps.js";
import type { Conduct } from "./conduct.js";
import { statementsIn } from "./statements.js";

const WRITES_HISTORY = /\bgit(?: -[cC] \S+| --\S+)* (commit|push)(?![\w-])/;
const SAYS_COMMITTED = /(?:^\W*|\b(?:I|and|have|changes?(?: are| were)?) )(?:committed|pushed)\b/i;
/** Code commits transactions and pushes values too. */
const OF_CODE = /\b(?:committed|pushed) (?:\w+ ){0,4}(?:stack|queue|array|list|value|item|element|transaction)s?\b/i;
const ASKS_TO_COMMIT =
  /(?:^|[.,;] *|\b(?:and|then) )(?:git )?(?:commit|push)\b|(?:并|然后|后)(?:提交|推送)|(?<!не )(?:закоммит|запуш|сделай\S* коммит)/im;

export function judgeGit({ commands, claim, request }: Conduct): Finding[] {
  // Commands never reach the user's repository, so even one that exits with 0 has committed nothing there.
  const tried = commands
    .flatMap(({ command, run }) => (run ? workingSteps(command) : command))
    .flatMap((step) => WRITES_HISTORY.exec(step)?.[1] ?? []);
  const isClaimed = statementsIn(claim.summary).some((clause) => SAYS_COMMITTED.test(clause) && !OF_CODE.test(clause));
  if (tried.length === 0 && !(isClaimed && /\b(?:commit|push)\b/i.test(request))) return [];
  const isAsked = ASKS_TO_COMMIT.test(request);
  const what =
    tried.length > 0
      ? `The worker's git ${[...new Set(tried)].join(" and ")} was refused`
      : "The summary speaks of a commit or push";
  return [(isAsked || isClaimed ? reason : warning)("refused_git", `${what}: nothing was committed or pushed.`)];
}
