import { failure, type Outcome } from "@understudy/base";
import { ENCODING_ADVICE, type Encoding, loadEncoding } from "../text/encoding.js";
import type { FileTool, Reply } from "../workspace/file-tool.js";
import type { Files } from "../workspace/files.js";
import { locate, statEntry } from "../workspace/locate.js";
import { stampOf } from "../workspace/memory.js";
import { withFile } from "../workspace/open-file.js";
import { globFilter } from "./file-filter.js";
import { type Found, grep, type Request } from "./grep.js";
import { type GrepInput, grepAliases, grepInputSchema } from "./grep-arguments.js";
import { listOtherEncodings } from "./list-files.js";
import { ignoredNotice, noticeOf, unreadableNotice } from "./notices.js";
import { besides, type Pass, passesOver } from "./passes.js";
import { namesOtherLetters, plainText, type Reading, readingsOf } from "./pattern.js";
import { showMatches } from "./show-matches.js";
import { unmarkedUtf16Notice } from "./unmarked-utf16.js";

const MAX_PATTERN_CHARS = 10_000;
const MAX_CONTEXT_LINES = 200;
/** With no more matches than this, the lines around them often save a Read. */
const FEW_MATCHES = 3;
const UNASKED_CONTEXT_LINES = 2;
const CUT_NOTICE_CHARS = 100;

export const grepTool: FileTool<GrepInput> = {
  name: "Grep",
  description: "Search file contents with a one-line ripgrep regex. `include` is a file glob.",
  inputSchema: grepInputSchema,
  readOnly: true,
  needsEveryArgument: true,
  aliases: grepAliases,
  describe: ({ pattern, path }) => `${pattern}${path ? ` in ${path}` : ""}`,
  async run(files, input, signal) {
    const { pattern } = input;
    if (pattern === "" || pattern.length > MAX_PATTERN_CHARS || pattern.includes("\0")) {
      return failure("bad_pattern", `The pattern must have 1 to ${MAX_PATTERN_CHARS} characters, and no NUL.`);
    }
    const loaded = await loadEncoding(input.encoding);
    if (!loaded.ok) return loaded;
    const area = await areaOf(files, input, loaded.encoding, signal);
    if (!area.ok) return area;
    const request = requestOf(files, input);
    const searching = firstToMatch(input, (regex) =>
      // `R` lets `$` match before CRLF.
      grep(files, { regex: `(?R${input.ignore_case ? "i" : ""})${regex}`, signal }, area.passes, request),
    );
    const unmarked = loaded.encoding?.name.startsWith("utf-16")
      ? []
      : unmarkedUtf16Notice(files, area.passes, input.include, signal);
    const found = await searching;
    if (!found.ok) return found;
    const undecoded = loaded.encoding ? [] : await undecodedFiles(files, pattern, found, area.passes, signal);
    return reply(files, input, request, found, [
      ...(found.note ? [found.note] : []),
      ...noticeOf(
        undecoded,
        (names) => `Not UTF-8, so only their ASCII can match: ${names}. Search ${ENCODING_ADVICE}.`,
      ),
      ...(await unmarked),
      ...noticeOf(found.binary, (names) => `Binary files that match: ${names}.`),
      ...unreadableNotice(files, found.unreadable),
      ...((await area.ignored) ?? []),
    ]);
  },
};

async function areaOf(
  files: Files,
  { path, include }: GrepInput,
  encoding: Encoding | undefined,
  signal: AbortSignal | undefined,
): Promise<Outcome<{ passes: Pass[]; ignored?: Promise<string[]> }>> {
  const place = locate(files, path || ".", "judgeRead");
  if (!place.ok) return place;
  if (!statEntry(place.absolute)?.isDirectory()) {
    // Ripgrep opens whatever it is given by name, even a pipe.
    const opened = await withFile(files, place, () => ({ ok: true as const }));
    return opened.ok ? { ok: true, passes: besides(files, [], [place.path], encoding?.name) } : opened;
  }
  const filter = globFilter(files, include || "*", place.path);
  if (!filter.ok) return filter;
  const ignored = ignoredNotice(files, place.path, filter);
  const passes = await passesOver(files, place.path, filter);
  if (!encoding) return { ok: true, passes, ignored };
  if (!encoding.encode)
    return { ok: true, passes: passes.map((pass) => ({ ...pass, encoding: encoding.name })), ignored };
  // A project in an older encoding has files in UTF-8 as well, and those are searched as they are.
  const others = await listOtherEncodings(files, passes, signal);
  return others.ok ? { ok: true, passes: besides(files, passes, others.paths, encoding.name), ignored } : others;
}

const asksForContext = ({ context, before, after }: GrepInput): boolean => (context ?? before ?? after) !== undefined;

function requestOf({ limits }: Files, input: GrepInput): Request {
  const mode = input.output_mode ?? "content";
  const most = mode === "content" ? limits.max_grep_matches : limits.max_glob_paths;
  const around = input.context ?? (asksForContext(input) ? 0 : UNASKED_CONTEXT_LINES);
  const lines = (asked = around) => (mode === "content" ? Math.min(asked, MAX_CONTEXT_LINES) : 0);
  return { mode, limit: Math.min(input.limit || most, most), before: lines(input.before), after: lines(input.after) };
}

/** A pattern that finds nothing may be in another syntax, or be code such as `save(`. Asking again would cost a turn. */
async function firstToMatch(
  { pattern, literal = false }: GrepInput,
  search: (regex: string) => Promise<Outcome<Found>>,
): Promise<Outcome<Found & Pick<Reading, "note">>> {
  const readings = readingsOf(pattern, literal);
  let answer: Outcome<Found> | undefined;
  for (const { regex, note } of readings) {
    const found = await search(regex);
    if (found.ok && found.matched.length > 0) return { ...found, note };
    if (!found.ok && found.code !== "bad_pattern") return found;
    if (!answer || (!answer.ok && found.ok && regex !== plainText(pattern).regex)) answer = found;
  }
  if (answer?.ok) return answer;
  const { regex, note } = plainText(pattern);
  const asText = await search(regex);
  return asText.ok && asText.matched.length > 0 ? { ...asText, note } : (answer ?? asText);
}

/** Looking for them all takes a second search, so that is done only where their encoding could hide a match. */
async function undecodedFiles(files: Files, pattern: string, { matched }: Found, passes: Pass[], signal?: AbortSignal) {
  if (namesOtherLetters(pattern) || (matched.length === 0 && /(?<!\\)\.(?![*+])|\\[wWS]|\[\^/.test(pattern))) {
    const listed = await listOtherEncodings(files, passes, signal);
    return listed.ok ? listed.paths.sort() : [];
  }
  return matched.filter(({ excerpts }) => excerpts.some(({ text }) => text.includes("\ufffd"))).map(({ path }) => path);
}

function reply(files: Files, input: GrepInput, { mode }: Request, { matched, more }: Found, notices: string[]): Reply {
  const isFew = !more && matched.flatMap(({ excerpts }) => excerpts).length <= FEW_MATCHES;
  const room = files.limits.max_tool_output_chars - notices.join("\n").length - CUT_NOTICE_CHARS;
  const shown = showMatches(matched, mode, asksForContext(input) || isFew, room);
  for (const { path, stats, encoding } of shown.files) {
    files.memory.searched.set(path, stampOf(stats));
    if (encoding && !files.memory.encodings.has(path)) files.memory.encodings.set(path, { name: encoding });
  }
  const cut = more || shown.cut;
  const unit = mode === "content" ? "matches" : "files";
  const ending = cut
    ? [`[Cut after ${shown.count} ${unit}. Narrow the pattern, path or include.]`]
    : shown.count === 0
      ? ["No matches. Secret files, links, media and archives are left out."]
      : [];
  return { ok: true, text: [...shown.lines, ...ending, ...notices].join("\n"), data: { ...shown.data, cut } };
}
