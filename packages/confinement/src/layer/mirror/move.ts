import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { isWithin, realPathOf } from "@understudy/base";

/** Rewrites whatever names one folder so that it names another. */
export interface Move {
  from: string;
  to: string;
  text(text: string): string;
  /** Also within a longer word. For a folder whose name cannot occur by chance. */
  everywhere(text: string): string;
  /** Keeps every other byte, whatever the encoding. Undefined when nothing names the folder. */
  bytes(bytes: Buffer): Buffer | undefined;
  /** How many characters at the end of the text could be the start of the folder's name. */
  unfinished(text: string): number;
  reversed(): Move;
}

/** As itself, in a URL, and in a JSON string. */
const spellingsOf = (path: string): string[] => [
  path,
  pathToFileURL(path).pathname,
  JSON.stringify(path).slice(1, -1),
  path.replaceAll(sep, "/"),
];

/** Matches the whole path only: with /app moved, /app-data and /srv/app stay. `-I/app` and a colour before it count. */
function replacer(pairs: ReadonlyMap<string, string>): (text: string) => string {
  const names = [...pairs.keys()].map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const start = String.raw`(?:(?<![\w.~})\]-])|(?<=(?<!\w)-[A-Za-z]{1,9}|\x1b\[[\d;]{0,20}m|\\[nt]))`;
  const pattern = new RegExp(String.raw`(?=${names})${start}(?:${names})(?![\w@+~-]|\.\w)`, "g");
  return (text) => text.replace(pattern, (name) => pairs.get(name) ?? name);
}

export function createMove(from: string, to: string): Move {
  const targets = spellingsOf(to);
  const pairs = new Map<string, string>();
  spellingsOf(from).forEach((name, index) => {
    if (!pairs.has(name)) pairs.set(name, targets[index] ?? to);
  });
  const names = [...pairs.keys()];
  // The mirror's path holds the project's when the state folder lies in it, and must not be moved twice.
  const kept = isWithin(to, from) ? targets.map((target) => [target, target] as const) : [];
  const replaced = [...kept, ...pairs];
  const asBytes = (text: string) => Buffer.from(text).toString("latin1");
  const replaceBytes = replacer(new Map(replaced.map(([name, target]) => [asBytes(name), asBytes(target)])));
  return {
    from,
    to,
    text: replacer(new Map(replaced)),
    everywhere: (text) => [...pairs].reduce((moved, [name, target]) => moved.split(name).join(target), text),
    reversed: () => createMove(to, from),
    bytes(bytes) {
      if (!names.some((name) => bytes.includes(name))) return undefined;
      const before = bytes.toString("latin1");
      const after = replaceBytes(before);
      return after === before ? undefined : Buffer.from(after, "latin1");
    },
    unfinished(text) {
      for (let length = Math.min(text.length, Math.max(...names.map((name) => name.length))); length > 0; length--) {
        const end = text.slice(-length);
        if (names.some((name) => name.startsWith(end))) return length;
      }
      return 0;
    },
  };
}

/** The target for the copy of a link: inside the copy if it led into the original, else where it led before. */
export function relocateLink(path: string, target: string, { from, to }: Move): string {
  if (!isAbsolute(target) && join(dirname(path), target).split(sep)[0] !== "..") return target;
  const named = resolve(from, dirname(path), target);
  const reached = isWithin(named, from) ? named : (realPathOf(named) ?? named);
  return isWithin(reached, from) ? join(to, relative(from, reached)) : named;
}
