import { mkdirSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { findProgram } from "@understudy/base";
import type { Boundary, Command } from "../confinement.js";
import { writeGitHelper } from "./git-helper.js";
import { nodePreload } from "./node-preload.js";

/** Landstrip on Linux fails to set times through a descriptor, which is how `touch` first tries. `-h` goes by name. */
const TOUCH = `#!/bin/sh
PATH=/usr/bin:/bin
touch "$@" 2>/dev/null || exec touch -h "$@"
`;

/** Writes what ordinary tools need in order to work under landstrip, and gives a command that uses it. */
export function withHelpers(command: Command, boundary: Boundary, folder: string): Command {
  const { home, temporary } = boundary.scratch;
  // Java ignores HOME and TMPDIR.
  const forJava = `-Duser.home="${home}" -Djava.io.tmpdir="${temporary}" ${command.env.JAVA_TOOL_OPTIONS ?? ""}`;
  const PATH = [folder, command.env.PATH].filter(Boolean).join(delimiter);
  const env = { ...command.env, PATH, JAVA_TOOL_OPTIONS: forJava.trim() };
  const [program = ""] = command.argv;
  mkdirSync(folder, { recursive: true });
  if (process.platform === "linux") writeFileSync(join(folder, "touch"), TOUCH, { mode: 0o755 });

  const isGit = basename(program) === "git";
  const git = writeGitHelper(folder, boundary, () => (isGit ? program : findProgram("git", command.env)));
  const argv = git && isGit ? command.argv.with(0, git) : command.argv;
  const source = nodePreload(boundary);
  if (!source) return { ...command, argv, env };

  const preload = join(folder, "preload.cjs");
  writeFileSync(preload, source);
  const NODE_OPTIONS = `--require ${JSON.stringify(preload)} ${command.env.NODE_OPTIONS ?? ""}`.trim();
  return { ...command, argv, env: { ...env, NODE_OPTIONS } };
}
