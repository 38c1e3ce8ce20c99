import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Boundary } from "../confinement.js";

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

/** Writes what ordinary tools need in order to work under landstrip, and gives the environment that uses it. */
export function installHelpers(
  folder: string,
  boundary: Boundary,
  env: Record<string, string>,
): Record<string, string> {
  const helped = { ...env };
  mkdirSync(folder, { recursive: true });
  if (process.platform === "linux") {
    writeFileSync(join(folder, "touch"), TOUCH, { mode: 0o755 });
    helped.PATH = [folder, env.PATH].filter(Boolean).join(delimiter);
  }
  if (boundary.hidden.length > 0) {
    const preload = join(folder, "empty-secrets.cjs");
    writeFileSync(preload, emptySecrets(boundary.hidden.map(({ path }) => path)));
    helped.NODE_OPTIONS = `--require ${JSON.stringify(preload)} ${env.NODE_OPTIONS ?? ""}`.trim();
  }
  return helped;
}
