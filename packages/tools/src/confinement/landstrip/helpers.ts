import { mkdirSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import type { Boundary, Command } from "../confinement.js";
import { findProgram } from "../find-program.js";
import { writeGitHelper } from "./git-helper.js";

/** Landstrip on Linux fails to set times through a descriptor, which is how `touch` first tries. `-h` goes by name. */
const TOUCH = `#!/bin/sh
PATH=/usr/bin:/bin
touch "$@" 2>/dev/null || exec touch -h "$@"
`;

/**
 * Landstrip can only refuse a secret file, where bubblewrap shows an empty one, and Vite, Next and others give up on
 * a `.env` that exists but cannot be read. This is a courtesy to them; the refusal itself is the kernel's.
 */
const emptySecrets = (paths: readonly string[]) => `
const fs = require("node:fs");
const hidden = new Set(${JSON.stringify(paths)});
const isHidden = (file) => typeof file === "string" && hidden.has(require("node:path").resolve(file));
for (const [owner, name] of [[fs, "readFileSync"], [fs, "readFile"], [fs.promises, "readFile"]]) {
  const read = owner[name];
  owner[name] = (file, ...rest) => read(isHidden(file) ? require("node:os").devNull : file, ...rest);
}
`;

/** Writes what ordinary tools need in order to work under landstrip, and gives a command that uses it. */
export function withHelpers(command: Command, boundary: Boundary, folder: string): Command {
  const env = { ...command.env, PATH: [folder, command.env.PATH].filter(Boolean).join(delimiter) };
  const [program = ""] = command.argv;
  mkdirSync(folder, { recursive: true });
  if (process.platform === "linux") writeFileSync(join(folder, "touch"), TOUCH, { mode: 0o755 });

  const isGit = basename(program) === "git";
  const git = writeGitHelper(folder, boundary, () => (isGit ? program : findProgram("git", command.env)));
  const argv = git && isGit ? command.argv.with(0, git) : command.argv;
  if (boundary.hidden.length === 0) return { ...command, argv, env };

  const preload = join(folder, "empty-secrets.cjs");
  writeFileSync(preload, emptySecrets(boundary.hidden.map(({ path }) => path)));
  const NODE_OPTIONS = `--require ${JSON.stringify(preload)} ${command.env.NODE_OPTIONS ?? ""}`.trim();
  return { ...command, argv, env: { ...env, NODE_OPTIONS } };
}
