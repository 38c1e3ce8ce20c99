/** Resolves a path that is given in full or by its last names. */
export type CitationLookup = (path: string) => Promise<{ lines: number } | "folder" | undefined>;

const MAX_CITATIONS = 200;
const MAX_WORD_CHARS = 400;

/** Endings that make a bare name a file's; the short ones below also end properties, as in `res.json`. */
const SURE_EXTENSIONS =
  "ts|tsx|mts|cts|jsx|mjs|cjs|py|pyi|rs|java|kt|kts|rb|php|cpp|hpp|swift|scala|svelte|toml|yml|yaml|md|mdx|js|go";
const OTHER_EXTENSIONS =
  "json|jsonc|c|h|cc|cs|sh|sql|css|scss|html|xml|ini|cfg|txt|vue|gradle|proto|tf|ex|exs|dart|lua|snap|rst";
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
  /\b(?:no|without|missing|e\.g\.|such as|(?:not|n't|cannot) (?:find|have|create|add)|(?:could|should|would|to|suggest|consider|recommend) (?:add|creat|introduc|extract)\w*)(?: (?:an?|the|new|file|module|separate))* ?$/i;
const ABSENT_AFTER =
  /^ ?(?:file )?(?:does not|doesn't|did not|didn't) exist|^ ?(?:is|was) (?:missing|absent|not (?:found|present))/i;

interface Citation {
  text: string;
  path: string;
  line: number;
}

/** The paths and `path:line` references in the texts that the tree does not bear out. When in doubt, it is prose. */
export async function findInventedCitations(texts: readonly string[], lookup: CitationLookup): Promise<string[]> {
  const citations = new Map(texts.flatMap(citationsIn).map((citation) => [citation.text, citation]));
  const answers = new Map<string, ReturnType<CitationLookup>>();
  const once: CitationLookup = (path) => {
    const answer = answers.get(path) ?? lookup(path);
    answers.set(path, answer);
    return answer;
  };
  const invented: string[] = [];
  for (const citation of [...citations.values()].slice(0, MAX_CITATIONS)) {
    if (await isInvented(citation, once)) invented.push(citation.text);
  }
  return invented;
}

async function isInvented({ path, line }: Citation, lookup: CitationLookup): Promise<boolean> {
  // TypeScript imports name `a.ts` as `a.js`.
  const found = (await lookup(path)) ?? (path.endsWith("js") ? await lookup(path.replace(/js$/, "ts")) : undefined);
  if (found) return found !== "folder" && line > found.lines;
  const [top = "", ...rest] = path.split("/");
  // `lodash/fp.js` and `sys/types.h` belong to other packages, and `read/write/` is not a folder.
  const doubtful = rest.length > 0 && line === 0 && (/\.(?:[cm]?js|h|css)$/.test(path) || !FILE.test(path));
  return !doubtful || USUAL_FOLDER.test(top) || (await lookup(top)) === "folder";
}

function citationsIn(text: string): Citation[] {
  const prose = text.replace(/[`"“”]|\*\*(?![/*])(?<![/*]\*\*)/g, "").replaceAll("](", " (");
  return [...prose.matchAll(/[^\s,;—|]+/g)].flatMap((match) => {
    const end = match.index + match[0].length;
    const citation = match[0].length > MAX_WORD_CHARS ? undefined : readWord(match[0]);
    if (!citation) return [];
    const absent =
      ABSENT_BEFORE.test(prose.slice(Math.max(0, match.index - 60), match.index)) ||
      ABSENT_AFTER.test(prose.slice(end, end + 40));
    return absent && citation.line === 0 ? [] : [citation];
  });
}

function readWord(word: string): Citation | undefined {
  const text = word
    .replace(/^(?:['<]|\((?![\w-]+\)\/)|\[(?![\w.[-]+\]+[/.]\w))+|(?:'s)?[)\]'>.:!?]*$/g, "")
    .replace(/::.*/, "");
  const [, spelled = "", first, last] =
    /^(.*?)(?:(?::L?|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?|:[A-Za-z_]\w*(?:\(?\)?))?$/.exec(text) ?? [];
  const path = spelled
    .replaceAll("\\", "/")
    .replace(/^(?:\.{1,2}\/)+/, "")
    .replace(/\/$/, "");
  const line = Math.max(Number(first ?? 0), Number(last ?? 0));
  if (!/^[\p{L}\p{N}_.@+\-/[\]()]+$/u.test(path) || /(?:^|\/)\.\.\.\/|^-/.test(path) || ELSEWHERE.test(path))
    return undefined;
  const names = path.split("/");
  if (names.slice(0, -1).some((name) => FILE.test(name))) return undefined;
  if (names.length > 1) return FILE.test(path) || spelled.endsWith("/") ? { text, path, line } : undefined;
  const isFile = line > 0 ? FILE.test(path) : BARE_FILE.test(path) && !NOT_A_FILE.test(path);
  return isFile && !/[()[\]]/.test(path) ? { text, path, line } : undefined;
}
