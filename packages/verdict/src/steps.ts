/** A command of a script, up to the next operator outside quotes. */
const STEP = /(?:'[^']*'|"[^"]*"|[<>]&|[^;&|\n])+/g;
/** What follows is the text of a file, up to an end that is not looked for. */
const WRITES_HERE_DOCUMENT = /^.*\b(?:cat|tee)\b.*<</m;
const CHORE =
  /^[\s({]*(?:(?:cat|ls|[ef]?grep|rg|find|head|tail|sed|awk|wc|sort|diff|stat|test|\[|echo|printf|tee|cd|export|source|\.|mkdir|rm|cp|mv|touch|git (?:grep|log|show|diff|status|ls-files|blame))(?:\s|$)|[\s)}]*$)/;

/** The commands of a script that do more than look at files or prepare for the rest. */
export function workingSteps(script: string): string[] {
  const [commands = ""] = script.split(WRITES_HERE_DOCUMENT, 1);
  return (commands.match(STEP) ?? []).filter((step) => !CHORE.test(step));
}

export const namesTests = (command: string) =>
  /(?<!la)test|spec\b|\b(?:jest|mocha|ava|tap|tox|check|verify)\b/.test(command);

export const LINTER =
  /lint\b|\b(?:biome|prettier|xo|standard|ruff|flake8|black|isort|mypy|pyright|clippy|rubocop|phpstan|tsc|type-?check|gofmt|go vet|cargo (?:fmt|check)|node (?:--check|-c))\b/;
export const RUNS_TESTS = /test|spec\b|\b(?:jest|mocha|ava|tap|tape|tox)\b|\bnode (?!-c|--check)/;
