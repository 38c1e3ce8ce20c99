import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Environment, fieldsOf, findGit, runGit, textOf } from "@understudy/base";

const CARRIED = "^(user\\.(name|email)|core\\.(autocrlf|eol|safecrlf|excludesfile)|init\\.defaultbranch)$";

const DEFAULTS: [string, string][] = [
  // Git's own check is against running a stranger's hooks unconfined, and the user's exceptions to it are hidden.
  ["safe.directory", "*"],
  // Tests that commit need one.
  ["user.name", "Understudy"],
  ["user.email", "understudy@localhost"],
];

/** Git's files for the commands' home folder, with the user's identity, line ends and ignore rules, and no more. */
export async function gitHomeFiles(top: string, home: string, env: Environment): Promise<Record<string, string>> {
  const userFolder = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const hasSettings = [join(home, ".gitconfig"), join(userFolder, "config")].some((file) => existsSync(file));
  const git = hasSettings || process.platform === "win32" ? findGit(top, env) : undefined;
  const fields = fieldsOf(
    (git && (await runGit(git, ["config", "-z", "--show-scope", "--get-regexp", CARRIED]))) ?? "",
  );
  const settings = new Map(DEFAULTS);
  for (const [index, field] of fields.entries()) {
    const [key = "", value = "true"] = field.split("\n");
    if (index % 2 === 1 && ["system", "global"].includes(fields[index - 1] ?? "")) settings.set(key, value);
  }
  const ignoreFile = settings.get("core.excludesfile")?.replace(/^~(?=\/)/, () => home) ?? join(userFolder, "ignore");
  const ignored = textOf(ignoreFile);
  settings.delete("core.excludesfile");
  const lines = [...settings].map(([key, value]) => `[${key.replace(".", "]\n\t")} = ${JSON.stringify(value)}\n`);
  return { ".gitconfig": lines.join(""), ...(ignored && { ".config/git/ignore": ignored }) };
}
