const MAX_WORD_CHARS = 400;

/** Endings that make a bare name a file's; the short ones below also end properties, as in `res.json`. */
const SURE_EXTENSIONS =
  "ts|tsx|mts|cts|jsx|mjs|cjs|py|pyi|rs|java|kt|kts|rb|php|cpp|hpp|swift|scala|svelte|toml|yml|yaml|md|mdx|rst|js|go";
const OTHER_EXTENSIONS =
  "json|jsonc|c|h|cc|cs|sh|sql|css|scss|html|xml|ini|cfg|txt|vue|gradle|proto|tf|ex|exs|dart|lua|snap";
const FILE = new RegExp(`[^/.]\\.(?:${SURE_EXTENSIONS}|${OTHER_EXTENSIONS})$`);
const BARE_FILE = new RegExp(`^[^.].+\\.(?:${SURE_EXTENSIONS})$`);

/** Products that are spelled like files, and objects whose properties are. */
const NOT_A_FILE =
  /^(?:[A-Z][A-Za-z\d]*|node|next|nuxt|vue|react|three|d3|chart|express|nest|ember|angular|backbone|moment|day|highlight|pdf|p5|discord|decimal|big|bn|video|solid|alpine|ethers|web3|fuse|crypto|transformers)\.js$|^(?:this|self|history|router|event|e|msg|row|item|docs|crates|llama|whisper|e\.g|i\.e)\./;
/** Outside the tree, or in a part of it that listings leave out. */
const ELSEWHERE =
  /^(?:[/~@$]|[a-z]:\/|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|in|rs)\/)|(?:^|\/)(?:node_modules|site-packages|\.venv|dist|build|target|coverage|path\/to)\//i;
const USUAL_FOLDER =
  /^(?:src|lib|app|apps|packages|tests?|spec|scripts|docs|utils|config|server|client|components|internal|cmd|pkg)$/;
/** Words, just before or after, that say the file is not there or not yet. */
const ABSENT_BEFORE =
  /(?:没有|未找到|(?:建议|可以)(?:新增|新建|添加|创建)(?:一个)?(?:文件)?|(?:нет|(?:можно|стоит|предлагаю) (?:добавить|создать))(?: файла?)?) ?$|\b(?:no|without|missing|e\.g\.|such as|(?:not|n't|cannot) (?:find|have|create|add)|(?:could|should|would|to|suggest|consider|recommend) (?:add|creat|introduc|extract)\w*)(?: (?:an?|the|new|file|module|separate))* ?$/i;
const ABSENT_AFTER =
  /^ ?(?:不存在|не существует|отсутствует|нет(?= *(?:[.,;]|$)))|^ ?(?:file )?(?:does not|doesn't|did not|didn't) exist|^ ?(?:is|was) (?:missing|absent|not (?:found|present))/i;

/** A path that prose names, perhaps with lines. */
export interface Mention {
  /** As it was written. */
  text: string;
  path: string;
  lines?: { first: number; last: number } | undefined;
  /** Where in the prose it starts. */
  offset: number;
}

const PUNCTUATION = /[`"“”„«»‘’]|\*\*(?![/*])(?<![/*]\*\*)/g;
const WORD = /[^\s,;—|，。、；：！？（）【】「」『』《》〈〉…]+/g;
const HAN = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]`;
/** Chinese and Japanese put no space around a path. */
const HAN_AFTER_PATH = new RegExp(String.raw`(?<=\.[a-z]{1,6}(?::[\d-]{1,15})?)(?=${HAN})`, "gu");
const HAN_BEFORE_PATH = new RegExp(String.raw`(?<![/\w\p{L}])(${HAN}{1,200})(?=[A-Za-z.])(?!\.\w+(?![\w/]))`, "gu");
/** `a.ts (lines 3-9)`, `a.ts：3`, `a.ts 第 3 行` and the like. */
const SPELLED_LINES =
  /(?<=\.[a-z]{1,6})(?:：|,? ?\(?(?:(?:at |on )?lines?|строк[аие]|стр\.) ?| ?的?第 ?)(\d+)(?: ?(?:[-–~至到]|to) ?(\d+))?/g;

/** Without markup, and with every way of giving lines brought to one. */
export function plainProse(text: string): string {
  return text
    .replace(PUNCTUATION, (mark) => (mark === "**" || mark === "`" ? "" : " "))
    .replaceAll("](", " (")
    .replace(SPELLED_LINES, (_, first, last) => `:${first}${last ? `-${last}` : ""} `)
    .replace(HAN_AFTER_PATH, " ")
    .replace(HAN_BEFORE_PATH, "$1 ");
}

/** Whether the words around a name say that it is not there, or not yet. */
export const isSaidAbsent = (prose: string, start: number, end: number) =>
  ABSENT_BEFORE.test(prose.slice(Math.max(0, start - 60), start)) || ABSENT_AFTER.test(prose.slice(end, end + 40));

/** The paths that plain prose says are in the tree. When in doubt, a word is only a word. */
export function mentionsIn(prose: string): Mention[] {
  return [...prose.matchAll(WORD)].flatMap(({ 0: word, index: offset }) => {
    const mention = word.length > MAX_WORD_CHARS ? undefined : readWord(word);
    if (!mention || (!mention.lines && isSaidAbsent(prose, offset, offset + word.length))) return [];
    return [{ ...mention, offset }];
  });
}

/** `lodash/fp.js` and `sys/types.h` belong to other packages, and `read/write/` is not a folder. */
export function mayBeForeign({ path, lines }: Mention): boolean {
  const [top = "", ...rest] = path.split("/");
  return (
    rest.length > 0 && !lines && (/\.(?:[cm]?js|h|css)$/.test(path) || !FILE.test(path)) && !USUAL_FOLDER.test(top)
  );
}

function readWord(word: string): Omit<Mention, "offset"> | undefined {
  const text = word
    .replace(/^(?:['<]|\((?![\w-]+\)\/)|\[(?![\w.[-]+\]+[/.]\w))+|(?:'s)?[)\]'>.:!?]*$/g, "")
    .replace(/::.*/, "");
  const [, spelled = "", first, last] =
    /^(.*?)(?:(?::L?|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?|:[A-Za-z_]\w*(?:\(?\)?))?$/.exec(text) ?? [];
  const path = spelled
    .replaceAll("\\", "/")
    .replace(/^(?:\.{1,2}\/)+/, "")
    .replace(/\/$/, "");
  const lines = first ? { first: Number(first), last: Math.max(Number(first), Number(last ?? 0)) } : undefined;
  if (!/^[\p{L}\p{N}_.@+\-/[\]()]+$/u.test(path) || /(?:^|\/)\.\.\.\/|^-/.test(path) || ELSEWHERE.test(path))
    return undefined;
  const names = path.split("/");
  if (names.slice(0, -1).some((name) => FILE.test(name))) return undefined;
  if (names.length > 1) return FILE.test(path) || spelled.endsWith("/") ? { text, path, lines } : undefined;
  const isFile = lines ? FILE.test(path) : BARE_FILE.test(path) && !NOT_A_FILE.test(path);
  return isFile && !/[()[\]]/.test(path) ? { text, path, lines } : undefined;
}
