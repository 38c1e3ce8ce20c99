import { type Refusal, refuse } from "../../verdict.js";
import { byName, words } from "../../words.js";
import { Grammar, type Option } from "../grammar.js";

/** A program that starts the command which follows its own options. */
export interface Wrapper {
  /** Options whose value is the next word. */
  values?: string;
  /** Likewise, where the value is the folder to run in. */
  chdir?: string;
  /** Operands before the command, such as the duration of `timeout`. */
  operands?: number;
  /** `NAME=value` may stand before the command. */
  assigns?: true;
  /** With one of these it only describes the command. */
  describes?: string;
  /** These take a whole command as one word. */
  takesScript?: string;
  /** It joins the words of the command and hands them to a shell. */
  joinsScript?: true;
}

export const WRAPPERS = byName<Wrapper>({
  env: { values: "-u --unset -a --argv0 -P", chdir: "-C --chdir", assigns: true, takesScript: "-S --split-string" },
  "cross-env": { assigns: true },
  "cross-env-shell": { assigns: true, joinsScript: true },
  "timeout gtimeout": { values: "-k --kill-after -s --signal", operands: 1 },
  xargs: {
    values: `-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -S -s --max-chars
      --process-slot-var`,
  },
  command: { describes: "-v -V" },
  exec: { values: "-a" },
  "builtin nohup setsid": {},
  nice: { values: "-n --adjustment" },
  ionice: { values: "-c --class -n --classdata" },
  stdbuf: { values: "-i --input -o --output -e --error" },
  time: { values: "-f --format -o --output" },
  taskset: { operands: 1 },
  flock: { values: "-w --timeout -E --conflict-exit-code", operands: 1 },
  "xvfb-run": { values: "-n --server-num -s --server-args -e --error-file -f --auth-file -p -w" },
  valgrind: {},
  "strace ltrace": { values: "-e -o -s -P" },
  dotenv: { values: "-e -c -v" },
});

export const CONDA = /^(?:conda|mamba|micromamba)$/;
export const CONDA_RUN: Wrapper = { values: "-n --name -p --prefix", chdir: "--cwd" };
export const CONDA_QUERY = /^(?:activate|deactivate|list|info|env list|--version|-V)(?: |$)/;

export interface Unwrapped {
  ok: true;
  /** Where the inner command starts among the arguments. Past their end if there is none. */
  start: number;
  options: Option[];
}

export function unwrap(name: string, wrapper: Wrapper, args: readonly string[]): Unwrapped | Refusal {
  const { values, chdir, describes = "", takesScript = "" } = wrapper;
  const grammar = new Grammar(
    [{ spelling: "clusters", values: `${values ?? ""} ${takesScript}`, chdir: chdir ?? "" }],
    true,
  );
  const options: Option[] = [];
  let at = 0;
  for (; args[at]?.startsWith("-"); at++) {
    const arg = args[at] ?? "";
    if (arg === "--") {
      at++;
      break;
    }
    // The value of xargs's `-i` is optional, so it is always attached.
    const read = name === "xargs" && /^-i./.test(arg) ? [{ name: "-I", value: arg.slice(2) }] : grammar.read(arg);
    for (const option of read)
      options.push(option.role && option.value === undefined ? { ...option, value: args[++at] } : option);
  }
  const has = (names: string) => options.find((option) => words(names).includes(option.name));
  const script = has(takesScript);
  if (script)
    return refuse("option_not_allowed", `${name} ${script.name} hides the command. Write it as separate words.`);
  at += wrapper.operands ?? 0;
  while (wrapper.assigns && /^[^=/]+=/.test(args[at] ?? "")) at++;
  return { ok: true, start: has(describes) ? args.length : at, options };
}

/** The text that `xargs` replaces with each input line, if it does not append them. */
export function replacedByXargs(options: readonly Option[]): string | undefined {
  const option = options.findLast(({ name }) => ["-I", "-J", "-i", "--replace"].includes(name));
  return option && (option.value || "{}");
}

/** The spans of the commands among the arguments of `find`. */
export function commandsOfFind(args: readonly string[]): [start: number, end: number][] {
  const spans: [number, number][] = [];
  for (let at = 0; at < args.length; at++) {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(args[at] ?? "")) continue;
    const start = ++at;
    while (at < args.length && args[at] !== ";" && !(args[at] === "+" && args[at - 1] === "{}")) at++;
    spans.push([start, at]);
  }
  return spans;
}
