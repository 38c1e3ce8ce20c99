import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { sep } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { cancelled } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { workspaceGone } from "../workspace/missing.js";

interface RipgrepCall {
  args: readonly string[];
  input?: Buffer;
  /** Ends the search with `line_too_long` rather than let one line fill the memory. */
  capsMemory?: boolean;
  signal?: AbortSignal;
  onOutput(text: string): void;
}

const ALWAYS = ["--no-config", "--null", ...(sep === "/" ? [] : ["--path-separator=/"])];
const TIMEOUT_SECONDS = 60;
/** Ripgrep holds each line whole, and has no limit of its own. Only Linux enforces this one, of 400 MB. */
const WITH_MEMORY_CAP = ["/bin/sh", "-c", 'ulimit -c 0; ulimit -d 400000 2>/dev/null; exec "$@"', "sh"];
const MAX_ERROR_CHARS = 64_000;
/** What ripgrep needs to start on Windows and to find the user's global git ignore file. */
const PASSED_VARIABLES = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "SystemRoot"];

/** Runs the bundled ripgrep in the root, and gives the names that it could not read. */
export async function ripgrep(
  { root, env }: Files,
  { args, input, capsMemory, signal, onOutput }: RipgrepCall,
): Promise<Outcome<{ unreadable: string[] }>> {
  // The package throws on import when its binary for this platform is missing.
  const program = await import("@vscode/ripgrep").catch((error: Error) => error);
  if (program instanceof Error) return failure("search_unavailable", `Search is unavailable: ${program.message}`);
  if (!existsSync(root)) return workspaceGone();
  const starter = capsMemory && process.platform === "linux" ? WITH_MEMORY_CAP : [];
  const [first = "", ...rest] = [...starter, program.rgPath, ...ALWAYS, ...args];
  return new Promise((resolve) => {
    const child = spawn(first, rest, {
      cwd: root,
      env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, env[name]])),
      signal,
      timeout: TIMEOUT_SECONDS * 1000,
      stdio: [input ? "pipe" : "ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    let errors = "";
    let answered = false;
    child.on("error", (error) =>
      resolve(signal?.aborted ? cancelled() : failure("search_failed", `The search did not start: ${error.message}`)),
    );
    // A child that dies before it has read its input is reported by `close`.
    child.stdin?.on("error", () => {}).end(input);
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      answered = true;
      onOutput(text);
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (errors.length < MAX_ERROR_CHARS) errors += text;
    });
    child.on("close", (code) => resolve(conclude(code, child.killed, errors, answered)));
  });
}

function conclude(code: number | null, timedOut: boolean, errors: string, answered: boolean) {
  if (code === null && errors.includes("memory allocation of")) {
    return failure("line_too_long", "A file has a line too long to search. Leave it out with path or include.");
  }
  if (code === null) {
    const cause = timedOut ? `took over ${TIMEOUT_SECONDS} s` : "was killed";
    return failure("search_stopped", `The search ${cause}. Narrow its path.`);
  }
  if (code > 2) return failure("search_failed", `The search program could not run here (exit code ${code}).`);
  const unreadable = [...errors.matchAll(/^rg: (.+?): .*\(os error \d+\)$/gm)].map((match) => match[1] ?? "");
  // Exit code 2 stands both for a bad pattern and for a file that could not be read.
  if (code < 2 || answered || errors.includes("(os error ")) return { ok: true as const, unreadable };
  const cause = /^error: (.*)$/m.exec(errors)?.[1] ?? errors.split("\n", 1).join("").replace(/^rg: /, "");
  return failure("bad_pattern", `The pattern is not usable (${cause}). It must be a one-line ripgrep regex.`);
}
