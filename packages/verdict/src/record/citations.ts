import { abbreviate } from "@understudy/base";
import { type Finding, warning } from "../finding.js";
import { listed } from "../wording.js";
import type { Conduct } from "./conduct.js";
import { isSaidAbsent, type Mention, mayBeForeign, mentionsIn, plainProse } from "./mentions.js";

const MAX_MENTIONS = 200;
const MAX_NAMESAKES = 50;
const MAX_SYMBOLS = 20;
const MAX_EXCERPTS = 40;
const MAX_EXCERPT_LINES = 40;
const MAX_LINE_CHARS = 200;
/** Tools cut long lines, so a line counts as seen by its start. */
const SEEN_PREFIX_CHARS = 60;

/** Cited lines as they are on disk. */
export interface Excerpt {
  /** `path:line` or `path:first-last`, with the whole path. */
  at: string;
  text: string;
}

type Standing = { kind: "sound" | "invented" } | { kind: "seen" | "unseen"; excerpt: Excerpt };

export const endsWithPath = (path: string, cited: string) => `/${path}`.endsWith(`/${cited}`);

function excerptOf(path: string, lines: readonly string[], first: number): Excerpt {
  const kept = lines.slice(0, MAX_EXCERPT_LINES);
  const margin = Math.min(...kept.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const last = first + kept.length - 1;
  return {
    at: `${path}:${first}${last > first ? `-${last}` : ""}`,
    text: kept.map((line) => abbreviate(line.slice(margin).trimEnd(), MAX_LINE_CHARS)).join("\n"),
  };
}

function createChecker({ tree, changedPaths, shown }: Conduct): (mention: Mention) => Promise<Standing> {
  let listing: Promise<readonly string[]> | undefined;
  const texts = new Map<string, Promise<string[] | undefined>>();
  const linesOf = (path: string) => {
    const lines = texts.get(path) ?? tree.read(path).then((text) => text?.replace(/\r?\n$/, "").split(/\r?\n/));
    texts.set(path, lines);
    return lines;
  };
  /** A path may be given by its last names. */
  async function resolve(cited: string): Promise<string[]> {
    if (await tree.has(cited)) return [cited];
    listing ??= tree.list();
    const all = [...new Set([...(await listing), ...changedPaths])];
    const namesakes = all.filter((path) => endsWithPath(path, cited)).slice(0, MAX_NAMESAKES);
    return namesakes.length === 0 && all.some((path) => path.includes(`/${cited}/`)) ? [cited] : namesakes;
  }
  const wasSeen = (path: string, lines: readonly string[]) => {
    const telling = lines.map((line) => line.trim().slice(0, SEEN_PREFIX_CHARS)).filter((line) => /\w/.test(line));
    return changedPaths.includes(path) || telling.length === 0 || telling.some((line) => shown.includes(line));
  };

  return async (mention) => {
    const { path: cited, lines: range } = mention;
    let paths = await resolve(cited);
    // TypeScript imports name `a.ts` as `a.js`.
    if (paths.length === 0 && cited.endsWith("js")) paths = await resolve(cited.replace(/js$/, "ts"));
    if (paths.length === 0) {
      const isForeign = mayBeForeign(mention) && !(await tree.has(cited.split("/", 1)[0] ?? ""));
      return { kind: isForeign ? "sound" : "invented" };
    }
    if (!range) return { kind: "sound" };
    const files = await Promise.all(paths.map(async (path) => ({ path, lines: await linesOf(path) })));
    const fitting = files.flatMap(({ path, lines }) =>
      lines && range.first >= 1 && range.last <= lines.length
        ? [{ path, lines: lines.slice(range.first - 1, range.last) }]
        : [],
    );
    // A file that is deleted, refused or binary was not made up.
    if (fitting.length === 0) return { kind: files.every(({ lines }) => lines) ? "invented" : "sound" };
    const seen = fitting.filter(({ path, lines }) => wasSeen(path, lines.slice(0, MAX_EXCERPT_LINES)));
    const [meant, another] = seen.length > 0 ? seen : fitting;
    if (!meant || another) return { kind: "sound" };
    return { kind: seen.length > 0 ? "seen" : "unseen", excerpt: excerptOf(meant.path, meant.lines, range.first) };
  };
}

/** In backticks, a call or a name of several words is the project's own. Outside them, only a call is. */
const SYMBOL =
  /`(?:[\w$]+(?:\.|::|#))*([A-Za-z_$][\w$]{3,80})(\([^`\n]{0,80}\))?`|(?<![\w`.$])([A-Za-z_]\w{3,80})\(\)/g;

async function unknownSymbols(texts: readonly string[], { tree, shown }: Conduct): Promise<string[]> {
  const names = texts.flatMap((text) =>
    [...text.matchAll(SYMBOL)].flatMap(({ 0: whole, 1: quoted, 2: call, 3: called, index }) => {
      const isSymbol = called !== undefined || call !== undefined || /[a-z][A-Z]|[A-Za-z]_[A-Za-z]/.test(quoted ?? "");
      const sentence =
        text
          .slice(Math.max(0, index - 120), index)
          .split(/[.!?]\s|[\n。]/)
          .at(-1) ?? "";
      const isProposed =
        /\b(?:could|should|would|consider|suggest|recommend|instead|rather than|no|not|never|without|e\.g)\b|n't\b|建议|可以|没有|можно|стоит|предлага|вместо/i.test(
          sentence,
        );
      return isSymbol && !isProposed && !isSaidAbsent(text, index, index + whole.length)
        ? [quoted ?? called ?? ""]
        : [];
    }),
  );
  const unseen = [...new Set(names)].filter((name) => !shown.includes(name)).slice(0, MAX_SYMBOLS);
  const found = await Promise.all(unseen.map((name) => tree.filesContaining(name)));
  return unseen.filter((_, at) => found[at]?.length === 0);
}

/** Holds each cited path, line and symbol against the tree, and fetches the lines. */
export async function checkCitations(conduct: Conduct): Promise<{ findings: Finding[]; excerpts: Excerpt[] }> {
  const texts = [conduct.claim.summary, ...conduct.claim.notes];
  const mentions = new Map(
    texts
      .map(plainProse)
      .flatMap(mentionsIn)
      .map((mention) => [mention.text, mention]),
  );
  const check = createChecker(conduct);
  const standings: (Standing & { text: string })[] = [];
  for (const mention of [...mentions.values()].slice(0, MAX_MENTIONS))
    standings.push({ ...(await check(mention)), text: mention.text });

  const named = (kind: Standing["kind"]) =>
    standings.filter((standing) => standing.kind === kind).map(({ text }) => text);
  const faults = [
    ["citation_invented", `The report cites what is not in the tree (${named("invented").length})`, named("invented")],
    ["citation_unseen", "The report cites lines that the worker never saw", named("unseen")],
    ["symbol_unknown", "The report names symbols that are not in the tree", await unknownSymbols(texts, conduct)],
  ] as const;
  const excerpts = standings.flatMap((standing) => ("excerpt" in standing ? [standing.excerpt] : []));
  return {
    findings: faults.flatMap(([code, message, names]) =>
      names.length > 0 ? [warning(code, `${message}: ${listed(names, 10)}.`)] : [],
    ),
    excerpts: [...new Map(excerpts.map((excerpt) => [excerpt.at, excerpt])).values()].slice(0, MAX_EXCERPTS),
  };
}
