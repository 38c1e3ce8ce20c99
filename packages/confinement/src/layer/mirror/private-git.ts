import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { entryAt, fieldsOf, type Git, ifReachable, namesIn, realPathOf, runGit, statOf } from "@understudy/base";
import { borrowedObjects, type GitFolders, gitFoldersOf } from "../../project/repository.js";
import { stampOf } from "./stamp.js";

const OWN_FILES = /^(?:HEAD|index|sharedindex\.\w+|(?:ORIG|MERGE|CHERRY_PICK|REVERT|REBASE)_HEAD)$/;
const OWN_PARTS = ["logs/HEAD", "info/sparse-checkout", "reftable"];
const COMMON_PARTS = [
  "refs",
  "reftable",
  "packed-refs",
  "shallow",
  "logs/refs/stash",
  "info/exclude",
  "info/attributes",
];
/** Settings that change what git reports, and neither name a program nor hold a credential. */
const KEPT_SETTING =
  /^(?:core\.(?:repositoryformatversion|filemode|autocrlf|eol|ignorecase|precomposeunicode|symlinks|abbrev|sparsecheckout\w*)|index\.sparse|extensions\.(?:objectformat|refstorage)|user\.(?:name|email)|branch\..+\.(?:remote|merge)|(?:remote|submodule)\..+\.(?:url|fetch|active|ignore))$/;
/** The copies differ from the index in inode and status time, and git would read each of them again. */
const OWN_SETTINGS = "[core]\n\tbare = false\n\tcheckStat = minimal\n\ttrustctime = false\n";

/** The real git data of one working tree. */
export interface Repository extends GitFolders {
  /** Its object store first, then those that it borrows from. */
  objects: string[];
  /** Differs once anything that we copy has changed. */
  signature: string;
}

export function readRepository(workTree: string): Repository | undefined {
  const folders = gitFoldersOf(workTree);
  if (!folders) return undefined;
  const { own, common } = folders;
  const store = join(common, "objects");
  const objects = [realPathOf(store) ?? store, ...borrowedObjects(folders)];
  const files = [...ownFiles(own).map((name) => join(own, name)), ...commonFiles(common).map((n) => join(common, n))];
  const stamps = [...files, join(common, "config")].map((file) => {
    const stats = entryAt(file);
    return `${file} ${stats && stampOf(stats)}`;
  });
  return { own, common, objects, signature: stamps.join("\n") };
}

function filesIn(folder: string, part: string): string[] {
  if (!entryAt(join(folder, part))?.isDirectory()) return statOf(join(folder, part))?.isFile() ? [part] : [];
  return (ifReachable(() => readdirSync(join(folder, part), { withFileTypes: true })) ?? []).flatMap((entry) =>
    entry.isFile() ? `${part}/${entry.name}` : filesIn(folder, `${part}/${entry.name}`),
  );
}

const ownFiles = (own: string) =>
  [...namesIn(own).filter((name) => OWN_FILES.test(name)), ...OWN_PARTS].flatMap((part) => filesIn(own, part));

const commonFiles = (common: string) => COMMON_PARTS.flatMap((part) => filesIn(common, part));

/** Makes a git folder that answers as the real one does, and takes its objects from there. */
export async function writePrivateGit(folder: string, repository: Repository, git: Git | undefined): Promise<void> {
  const { own, common, objects } = repository;
  const shared = own === common ? folder : join(folder, "common");
  for (const part of ["refs", "info", "objects/info"]) mkdirSync(join(shared, part), { recursive: true });
  const copies = new Map([
    ...commonFiles(common).map((name) => [join(shared, name), join(common, name)] as const),
    ...ownFiles(own).map((name) => [join(folder, name), join(own, name)] as const),
  ]);
  for (const [copy, file] of copies) {
    mkdirSync(dirname(copy), { recursive: true });
    // Git may remove a ref at any moment. The next command then gets a new copy.
    ifReachable(() => copyFileSync(file, copy, constants.COPYFILE_FICLONE));
  }
  // Git reads again each file that is as new as the index, which catches two changes within a second.
  const indexedAt = Math.floor((statOf(join(own, "index"))?.mtimeMs ?? 0) / 1000);
  if (existsSync(join(folder, "index"))) utimesSync(join(folder, "index"), indexedAt, indexedAt);
  if (shared !== folder) writeFileSync(join(folder, "commondir"), "common\n");
  writeFileSync(join(shared, "objects", "info", "alternates"), `${objects[0]}\n`);
  const settings = await Promise.all([join(common, "config"), join(own, "config.worktree")].map((f) => keptOf(f, git)));
  writeFileSync(join(shared, "config"), settings.join("") + OWN_SETTINGS);
}

async function keptOf(file: string, git: Git | undefined): Promise<string> {
  const listed = git && existsSync(file) && (await runGit(git, ["config", "--file", file, "--list", "-z"]));
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  return fieldsOf(listed || "")
    .map((field) => {
      const [key = "", value = "true", ...moreLines] = field.split("\n");
      const [, section, part, name] = /^([^.]+)\.(?:(.+)\.)?([^.]+)$/.exec(key) ?? [];
      if (!KEPT_SETTING.test(key) || moreLines.length > 0) return "";
      // Over HTTP a token often stands in the place of the user's name.
      const clean = value.replace(/(:\/\/)[^/]*:[^/]*@|(https?:\/\/)[^/]*@|\?.*/gi, "$1$2");
      return `[${section}${part ? ` ${quoted(part)}` : ""}]\n\t${name} = ${quoted(clean)}\n`;
    })
    .join("");
}
