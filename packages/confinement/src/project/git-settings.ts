import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn, realPathOf, statOf, textOf } from "@understudy/base";
import type { Redactor } from "@understudy/policy";

const CREDENTIAL_KEY =
  /^\s*(?:\[[^\]\n]*\]\s*)?[\w.-]{0,60}(?:token|pass|secret|header|cookie|auth|api-?key|helper)[\w-]*\s*=/i;
/** Over HTTP a token often stands in the place of the user's name. */
const URL_LOGIN = /(https?:\/\/)[^/\s"]*@|(:\/\/)[^/\s":]*:[^/\s"]*@/gi;
const URL_QUERY = /(:\/\/[^\s"?]{0,2000})\?[^\s"]*/g;
/** Git's own settings, the files that they include or store logins in, and Mercurial's. */
const SETTINGS_FILE = /config|credential|^hgrc/i;
const MAX_MODULE_DEPTH = 8;

/** The text of a git config file, less its credentials. */
export function withoutCredentials(settings: string, redactor: Redactor): string {
  const lines = settings.replace(/\\\r?\n/g, "").split("\n");
  const kept = lines.map((line) => (CREDENTIAL_KEY.test(line) ? (/^\s*\[[^\]]*\]/.exec(line)?.[0] ?? "") : line));
  return redactor.mask(kept.join("\n").replace(URL_LOGIN, "$1$2").replace(URL_QUERY, "$1"));
}

/** The clean text of each config file that holds credentials, those of submodules and worktrees included. */
export function cleanGitSettings(gitFolders: readonly string[], redactor: Redactor): { path: string; text: string }[] {
  const files = new Set(gitFolders.flatMap((gitFolder) => settingsFiles(gitFolder, 0)));
  return [...files].flatMap((path) => {
    const settings = textOf(path) ?? "";
    const text = withoutCredentials(settings, redactor);
    return text === settings ? [] : [{ path, text }];
  });
}

function settingsFiles(folder: string, depth: number): string[] {
  if (depth > MAX_MODULE_DEPTH || !statOf(folder)?.isDirectory()) return [];
  const inside = (parent: string) => namesIn(parent).flatMap((name) => settingsFiles(join(parent, name), depth + 1));
  // A submodule's name may hold slashes.
  if (depth > 0 && !existsSync(join(folder, "HEAD"))) return inside(folder);
  const own = namesIn(folder).flatMap((name) => (SETTINGS_FILE.test(name) ? join(folder, name) : []));
  const nested = ["modules", "worktrees"].flatMap((name) => inside(join(folder, name)));
  return [...own.flatMap((file) => realPathOf(file) ?? []), ...nested];
}
