const MAX_GLOB_CHARS = 1024;
const MAX_STARS_IN_A_NAME = 4;
const MAX_ALTERNATIVES = 256;

/** Why a glob cannot be used, or nothing. The limits keep expansion and matching quick. */
export function globProblem(glob: string): string | undefined {
  if (glob.trim() === "") return "is empty";
  if (glob.length > MAX_GLOB_CHARS) return `is longer than ${MAX_GLOB_CHARS} characters`;
  if (/\p{Cc}/u.test(glob)) return "holds a control character";
  if (glob.split(/[/\\]/).some((name) => (name.match(/\*+/g)?.length ?? 0) > MAX_STARS_IN_A_NAME)) {
    return `has more than ${MAX_STARS_IN_A_NAME} wildcards in one name`;
  }
  if (/\{[^{}/]*\.\.[^{}/]*\}/.test(glob)) return "holds a brace range; list the alternatives or use *";
  if (countAlternatives(glob) > MAX_ALTERNATIVES) return `expands to more than ${MAX_ALTERNATIVES} alternatives`;
  return undefined;
}

function countAlternatives(glob: string): number {
  const open: { before: number; finished: number }[] = [];
  let current = 1;
  for (const character of glob) {
    const group = open.at(-1);
    if (character === "{") {
      open.push({ before: current, finished: 0 });
      current = 1;
    } else if (group && character === ",") {
      group.finished += current;
      current = 1;
    } else if (group && character === "}") {
      current = group.before * (group.finished + current);
      open.pop();
    }
  }
  return open.reduce((total, group) => group.before * (group.finished + total), current);
}
