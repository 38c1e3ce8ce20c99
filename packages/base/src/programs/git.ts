import { spawn } from "node:child_process";
import { type Environment, findProgram } from "./find-program.js";

/** How to call git for one folder. */
export interface Git {
  program: string;
  cwd: string;
  env: Record<string, string>;
}

/** What git needs to find the user's own settings, such as the global ignore file. */
const INHERITED = ["HOME", "XDG_CONFIG_HOME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "SystemRoot"];

/** Reading the index is enough to start a file monitor. An empty value turns it off in every version of git. */
export const NO_FILE_MONITOR = "core.fsmonitor=";

const TIMEOUT_MS = 120_000;

export function inheritedBy(env: Environment): Record<string, string> {
  return Object.fromEntries(INHERITED.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}

/** Undefined when git is not installed. */
export function findGit(root: string, env: Environment): Git | undefined {
  const program = findProgram("git", env, root);
  if (!program) return undefined;
  const hardening = {
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_REPLACE_OBJECTS: "1",
    // A partial clone would fetch a missing object through a program that its config names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
    GIT_FLUSH: "0",
  };
  return { program, cwd: root, env: { ...inheritedBy(env), ...hardening } };
}

/**
 * The output, or undefined when git failed. Status 1 is git's "nothing matched".
 * Only for plumbing that neither writes nor compares content, since a comparison runs the repository's filters.
 */
export function runGit(git: Git, args: readonly string[], input?: string): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const child = spawn(git.program, ["-c", NO_FILE_MONITOR, ...args], {
      cwd: git.cwd,
      env: git.env,
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "ignore"],
      windowsHide: true,
    });
    const timer = setTimeout(() => child.kill("SIGKILL"), TIMEOUT_MS);
    const end = (output?: Buffer) => {
      clearTimeout(timer);
      resolve(output);
    };
    const chunks: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => chunks.push(chunk));
    // A git that stops reading has failed, which its status says.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", () => end());
    child.on("close", (status) => end(status === 0 || status === 1 ? Buffer.concat(chunks) : undefined));
  });
}

/** The fields of `-z` output. */
export const fieldsOf = (output: Buffer | string): string[] => output.toString().split("\0").slice(0, -1);
