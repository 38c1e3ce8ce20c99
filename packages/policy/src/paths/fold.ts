/** Code points that HFS+ ignores when it compares names. */
const IGNORABLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const PLAIN = /^[\w@+./-]*$/;

/** NTFS drops the leading dot when it makes a short name: `.git` is also `GIT~1`. */
const SHORT_NAMES = new Map(
  [
    ...[".git", ".hg", ".svn", ".env", ".envrc", ".ssh", ".aws", ".gnupg", ".npmrc", ".netrc", ".pypirc"],
    ...[".claude", ".codex", ".cursor", ".vscode", ".idea", ".husky", ".github", ".gitmodules", ".venv"],
    ...[".mcp.json", "node_modules"],
  ].map((name) => [name.replace(/^\./, "").replace(/\..*/, "").slice(0, 6), name]),
);

/** One spelling for all that some file system takes to be the same path. Deny rules match this, on every platform. */
export function foldPath(path: string): string {
  if (PLAIN.test(path) && !path.endsWith(".") && !path.includes("./")) return path.toLowerCase();
  return path.normalize("NFKC").replace(IGNORABLE, "").toLowerCase().split(/[/\\]/).map(foldName).join("/");
}

function foldName(name: string): string {
  const stream = name.indexOf(":");
  let end = stream > 0 ? stream : name.length;
  while (end > 0 && ". ".includes(name.charAt(end - 1))) end--;
  const trimmed = name.slice(0, end) || name;
  const stem = /^([^~.]{1,6})~\d+(?:\.\w{1,3})?$/.exec(trimmed)?.[1];
  return SHORT_NAMES.get(stem ?? "") ?? trimmed;
}

/** A test of a folded path against entries of the name tables. */
export function nameMatcher(entries: {
  files?: readonly string[];
  folders?: readonly string[];
}): (folded: string) => boolean {
  const source = (names: readonly string[] = []) =>
    names.map((name) => name.replaceAll(".", "\\.").replaceAll("*", "[^/]*").replaceAll("?", "[^/]")).join("|") ||
    "(?!)";
  const files = entries.files ?? [];
  // Without its leading wildcard, an entry costs no scan of its own.
  const endings = source(files.filter((name) => name.startsWith("*")).map((name) => name.slice(1)));
  const wholes = source(files.filter((name) => !name.startsWith("*")));
  const pattern = new RegExp(`(?:^|/)(?:(?:${wholes})$|(?:${source(entries.folders)})(?:/|$))|(?:${endings})$`);
  return (folded) => pattern.test(folded);
}
