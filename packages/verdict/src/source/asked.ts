import { readCode } from "../code/code.js";
import { isCode } from "../code/languages.js";
import type { Tree } from "../files/tree.js";
import { type Finding, warning } from "../finding.js";
import type { Study } from "../study.js";
import { listed } from "../wording.js";

const MAX_NAMES = 10;
const MAX_FILES_READ = 30;

/** A name that prose would not hold: one in backticks, a call, or several words joined. */
const NAME = String.raw`(?:\x60([A-Za-z_]\w{2,})(?:\([^\x60\n]*\))?\x60|\b([A-Za-z_]\w{2,})\([^()\n]*\)|\b([a-z]+(?:[A-Z]|_[a-z])\w*)\b(?!\.\w))`;
const KIND = "(?:(?:an?|the|new|function|method|helper|class|option|constant|type) )*";
const RENAME = new RegExp(String.raw`\b[Rr]ename ${KIND}${NAME}[^.\n]{0,60}? to ${NAME}`, "g");
const ADD = new RegExp(String.raw`\b(?:[Aa]dd|[Ii]mplement|[Ee]xport) ${KIND}${NAME}(?:,? and ${KIND}${NAME})?`, "g");
/** "Update the types in index.d.ts", as an order of its own. */
const EDIT_FILE =
  /(?:^|[.;!] |\n|, and (?<!\b(?:should|must|not|never|when|can|will)\b[^.\n]{0,200}))(?:(?:[Aa]lso|[Tt]hen|[Pp]lease) )?(?:[Uu]pdate|[Bb]ump) (?:(?:[\w`]+ ){1,4}in |the )?`?((?:[\w.-]+\/)*[\w-]+(?:\.[a-z]+)+)(?![\w/-]|\.\w)(?![^.]{0,30}\b(?:if|unless|or|optional|when|where|as needed)\b)/g;
const KEEPS_OLD_NAME = /\b(?:alias|deprecat|keep|compat|only)/i;

const namesIn = (match: RegExpExecArray) => match.slice(1).filter(Boolean);

async function codeFilesUsing(name: string, tree: Tree): Promise<string[]> {
  const paths = (await tree.filesContaining(name)).filter(isCode).slice(0, MAX_FILES_READ);
  const texts = await Promise.all(paths.map(async (path) => readCode(path, await tree.read(path)).bare));
  return paths.filter((_, at) => new RegExp(String.raw`\b${name}\b`).test(texts[at] ?? ""));
}

/** Where the request names what is to be added, renamed or updated, the tree shows whether that happened. */
export async function judgeAsked({ request, tree, files }: Study): Promise<Finding[]> {
  const renames = [...request.matchAll(RENAME)].map(namesIn).slice(0, MAX_NAMES);
  const wanted = [...[...request.matchAll(ADD)].flatMap(namesIn), ...renames.flatMap(([, name = ""]) => name)];
  const faults: string[] = [];
  for (const name of [...new Set(wanted)].slice(0, MAX_NAMES)) {
    const isThere = files.some(({ path }) => path.includes(name)) || (await tree.filesContaining(name)).length > 0;
    if (!isThere) faults.push(`${name} is nowhere in the tree`);
  }
  for (const [name = ""] of KEEPS_OLD_NAME.test(request) ? [] : renames) {
    const users = await codeFilesUsing(name, tree);
    if (users.length > 0) faults.push(`${name} is still used in ${listed(users, 3)}`);
  }
  for (const [, named = ""] of [...request.matchAll(EDIT_FILE)].slice(0, MAX_NAMES)) {
    const isChanged = files.some(({ path }) => `/${path}`.endsWith(`/${named}`));
    if (!isChanged && (await tree.has(named))) faults.push(`${named} did not change`);
  }
  const advice = "Finish that, or name it in unresolved and Finish as partial.";
  const message = `Part of the request may be undone: ${faults.join("; ")}.`;
  return faults.length > 0 ? [warning("request_unmet", message, { advice })] : [];
}
