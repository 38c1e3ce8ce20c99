/** How turbo and pnpm announce a task, whose lines they then prefix with its name. */
const TASK_START = /^(?:(\S+:\S+): cache (?:hit|miss|bypass)|(\S+ \S+)\$ )/gm;

/** Untangles the tasks of a monorepo, which print at the same time. The key of what is left is empty. */
export function splitStreams(text: string): Map<string, string> {
  const tasks = new Map<string, string[]>(
    [...text.matchAll(TASK_START)].map((match) => [match[1] ?? match[2] ?? "", []]),
  );
  if (tasks.size === 0) return new Map([["", text]]);
  const rest: string[] = [];
  for (const line of text.split("\n")) {
    const end = line.search(/:(?: |$)/);
    const own = tasks.get(line.slice(0, end));
    if (own) own.push(line.slice(end + 2));
    else rest.push(line);
  }
  return new Map([...tasks, ["", rest] as const].map(([task, lines]) => [task, `${lines.join("\n")}\n`]));
}
