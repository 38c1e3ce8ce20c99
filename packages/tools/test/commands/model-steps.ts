import { execFileSync } from "node:child_process";
import { posix } from "node:path";

/** Few names, so that the user and the job keep meeting, and files and folders change places. */
const FILES = ["a", "b", "d/a", "d/b", "d/e/a", "f/a"];
const PLACES = [...FILES, ...FILES, "c", "d", "d/e", "f"];
export const TOP_NAMES = ["a", "b", "c", "d", "f"];

/** Random edits as shell commands. Every line that they write is unique, and begins with its author. */
export function createDice(seed) {
  let [state, lines] = [seed * 7919, 0];
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices) => choices[below(choices.length)];
  const line = (author) => `${author}-${String(lines++).padStart(4, "0")}`;
  const place = () => pick(PLACES);

  function edit(author) {
    const [path, other, text] = [place(), place(), line(author)];
    const ifFile = `[ -f ${path} ] && [ ! -L ${path} ] &&`;
    const room = (at) => `mkdir -p ${posix.dirname(at)};`;
    const replaced = `sed '${1 + below(6)}s/.*/${text}/' ${path}`;
    return pick([
      `${room(path)} echo ${text} >> ${path}`,
      `${room(path)} echo ${text} >> ${path}`,
      `${room(path)} echo ${text} > ${path}`,
      `${ifFile} { echo ${text}; cat ${path}; } > saving && mv saving ${path}`,
      `${ifFile} ${replaced} > saving && mv saving ${path}`,
      // Leaves the size, the inode and the time as they were.
      `${ifFile} ${replaced} > saving && touch -r ${path} saving && cat saving > ${path} && touch -r saving ${path}; rm -f saving`,
      `rm -rf ${path}`,
      `rm -rf ${path}; echo ${text} > ${path}`,
      `${room(other)} mv -T ${path} ${other}`,
      `${room(other)} mv -T ${path} ${other}`,
      `${ifFile} cp -T ${path} ${other}`,
      `${ifFile} chmod ${pick([600, 640, 755])} ${path}`,
      pick([`ln -sT ${pick(["a", "b"])} ${path}`, `mkdir -p ${path}`, `rmdir ${path}`]),
      pick([`mkdir -p ignored; echo ${text} >> ignored/a`, "rm -rf ignored"]),
    ]);
  }

  const text = () => Array.from({ length: 6 }, () => `${line("user")}\n`).join("");
  return {
    below,
    pick,
    line,
    place,
    edits: (author, most) => Array.from({ length: 1 + below(most) }, () => edit(author)).join("\n"),
    firstFiles: () => Object.fromEntries([...FILES, "ignored/a"].map((path) => [path, text()])),
  };
}

/** Many edits find nothing to work on, and fail. */
export const runBare = (cwd, script) => void execFileSync("sh", ["-c", `${script}\ntrue`], { cwd, stdio: "ignore" });
