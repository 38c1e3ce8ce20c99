import { type Fields, foldName } from "./fields.js";

/** Other agents' names for our tools, folded. A name that could mean two things, such as `search`, is left out. */
const ALIASES: Record<string, readonly string[]> = {
  read: ["readfile", "view", "viewfile", "openfile", "cat"],
  write: ["writefile", "writetofile", "createfile"],
  edit: ["editfile", "strreplace", "searchreplace", "replace", "replaceinfile"],
  glob: ["findfiles", "globfilesearch"],
  grep: ["grepsearch", "grepfiles", "ripgrep", "rg", "searchfilecontent"],
  run: ["bash", "shell", "exec", "runcommand", "execcommand", "executecommand", "runshellcommand", "runterminalcmd"],
  delete: ["deletefile", "removefile"],
  move: ["movefile", "rename", "renamefile"],
  finish: ["attemptcompletion", "finalanswer", "taskcomplete", "done"],
};

const EDITORS = ["strreplaceeditor", "strreplacebasededittool"];
const EDITOR_COMMANDS = new Map<unknown, string>([
  ["view", "read"],
  ["create", "write"],
  ["str_replace", "edit"],
]);

/** The offered name that a call means, with the fields that are left for that tool. */
export function resolveToolName(
  given: string,
  fields: Fields,
  offered: readonly string[],
): { name: string; fields: Fields } | undefined {
  if (offered.includes(given)) return { name: given, fields };
  const offeredAs = (folded: string | undefined, rest: Fields) => {
    const name = offered.find((candidate) => foldName(candidate) === folded);
    return name === undefined ? undefined : { name, fields: rest };
  };
  const folded = foldName(given).replace(/^functions?[.:]/, "");
  if (EDITORS.includes(folded)) {
    const { command, ...rest } = fields;
    return offeredAs(EDITOR_COMMANDS.get(command), rest);
  }
  const meant = Object.keys(ALIASES).find((name) => ALIASES[name]?.includes(folded));
  return offeredAs(folded, fields) ?? offeredAs(meant, fields);
}
