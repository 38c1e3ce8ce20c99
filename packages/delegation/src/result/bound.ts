import { abbreviate } from "@understudy/base";
import type { ActionReport } from "../schema/queries.js";
import type { JobResult, Spend } from "../schema/result.js";
import { groupByFolder } from "./groups.js";

export const MAX_RESULT_CHARS = 8000;

/** The summary gets this many characters for each entry that a list gets: it is what the host asked for. */
const SUMMARY_CHARS_PER_ENTRY = 400;
const CHARS_PER_ENTRY = 80;
const MIN_TEXT_CHARS = 160;
const MOST_ENTRIES = 300;

/** Cuts lists to `room` entries and texts in proportion, and counts by field what it leaves out. */
function cutter(room: number) {
  const omitted: Record<string, number> = {};
  const limit = MIN_TEXT_CHARS + room * CHARS_PER_ENTRY;
  const short = (value: string) => abbreviate(value, limit);
  const first = <Item>(field: string, items: Item[]) => {
    if (items.length > room) omitted[field] = items.length - room;
    return items.slice(0, room);
  };
  const text = (field: string, value: string, max: number) => {
    if (value.length > max) omitted[field] = value.length - max;
    return abbreviate(value, max);
  };
  /** Every list of strings among an object's own fields. */
  const lists = <Fields extends object>(fields: Fields): Fields => {
    const isList = (value: unknown): value is string[] => Array.isArray(value) && typeof value[0] === "string";
    const cut = Object.entries(fields).flatMap(([name, value]) =>
      isList(value) ? [[name, first(name, value).map(short)]] : [],
    );
    return { ...fields, ...Object.fromEntries(cut) };
  };
  return { room, limit, omitted, short, first, text, lists };
}

type Cutter = ReturnType<typeof cutter>;

const fits = (candidate: unknown) => JSON.stringify(candidate).length <= MAX_RESULT_CHARS;

function largestThatFits<Value>(whole: Value, cut: (cutter: Cutter) => Value): Value {
  if (fits(whole)) return whole;
  for (let room = MOST_ENTRIES; ; room = Math.floor(room * 0.85)) {
    const candidate = cut(cutter(room));
    if (room === 0 || fits(candidate)) return candidate;
  }
}

const addCounts = (one: Record<string, number> = {}, other: Record<string, number>) => ({
  ...one,
  ...Object.fromEntries(Object.entries(other).map(([field, count]) => [field, count + (one[field] ?? 0)])),
});

const MAX_INSPECTED_BESIDE_GROUPS = 5;

/** Leaves out the paths that `diff_stat` counts by folder, so that a wide change names each at most once. */
function withoutGroupedPaths<Result extends JobResult>(result: Result): Result {
  const { groups, singles } = groupByFolder([
    ...result.changed_files,
    ...result.created_files,
    ...result.deleted_files,
  ]);
  if (groups.size === 0) return result;
  const omitted = { ...result.omitted };
  const keep = (
    field: `${"changed" | "created" | "deleted" | "inspected"}_files` | "changed_by_commands",
    wanted: (path: string, index: number) => boolean,
  ) => {
    const kept = result[field].filter(wanted);
    if (kept.length < result[field].length) omitted[field] = result[field].length - kept.length;
    return kept;
  };
  const isSingle = (path: string) => singles.has(path);
  return {
    ...result,
    changed_files: keep("changed_files", isSingle),
    created_files: keep("created_files", isSingle),
    deleted_files: keep("deleted_files", isSingle),
    changed_by_commands: keep("changed_by_commands", () => false),
    inspected_files: keep("inspected_files", (_, index) => index < MAX_INSPECTED_BESIDE_GROUPS),
    omitted,
  };
}

const roundCost = <Spent extends Spend>(spend: Spent): Spent =>
  spend.cost_usd ? { ...spend, cost_usd: Number(spend.cost_usd.toPrecision(3)) } : spend;

function withRoundFigures<Result extends JobResult>(result: Result): Result {
  const seconds = result.metrics.duration_seconds;
  const duration_seconds = seconds < 10 ? Number(seconds.toPrecision(2)) : Math.round(seconds);
  const metrics = { ...roundCost(result.metrics), duration_seconds };
  return { ...result, metrics, session_usage: roundCost(result.session_usage) };
}

/** A result as the host reads it: at most `MAX_RESULT_CHARS` as JSON, however large the job was. */
export function boundResult<Result extends JobResult>(whole: Result): Result {
  const { cited_lines: cited = [] } = whole;
  const withCited = (result: Result, kept: typeof cited): Result => ({
    ...result,
    cited_lines: kept.length > 0 ? kept : undefined,
    ...(kept.length < cited.length && { omitted: { ...result.omitted, cited_lines: cited.length - kept.length } }),
  });
  // Cited lines get the room that is left, each whole or not at all.
  const rest = cutToFit(withCited(whole, []));
  const { cited_lines: _count, ...omitted } = rest.omitted ?? {};
  const base = { ...rest, omitted: Object.keys(omitted).length > 0 ? omitted : undefined };
  const kept: typeof cited = [];
  for (const excerpt of cited) if (fits(withCited(base, [...kept, excerpt]))) kept.push(excerpt);
  return kept.length > 0 ? withCited(base, kept) : rest;
}

function cutToFit<Result extends JobResult>(whole: Result): Result {
  const result = withRoundFigures(withoutGroupedPaths(whole));
  const { analysis, diff, reason, summary, verification } = result;
  const stats = result.diff_stat.split("\n");
  const failingFirst = verification.toSorted((a, b) => Number(a.exit_code === 0) - Number(b.exit_code === 0));
  return largestThatFits(result, ({ room, limit, omitted, short, first, text, lists }) => {
    const prose = MIN_TEXT_CHARS + room * SUMMARY_CHARS_PER_ENTRY;
    return {
      ...lists(result),
      reason: reason && text("reason", reason, limit * 2),
      summary: text("summary", summary, prose),
      verification: first("verification", verification.length > room ? failingFirst : verification).map((check) => ({
        ...check,
        argv: check.argv.join(" ").length > limit ? [short(check.argv.join(" "))] : check.argv,
        summary: short(check.summary),
      })),
      analysis: analysis && lists(analysis),
      // The last line holds the totals.
      diff_stat: [...first("diff_stat", stats.slice(0, -1)), ...stats.slice(-1)].map(short).join("\n"),
      // Half a diff would mislead, so it goes whole or not at all.
      diff: (diff && text("diff", diff, diff.length > prose ? 0 : prose)) || undefined,
      diff_samples: result.diff_samples && text("diff_samples", result.diff_samples, prose),
      omitted: addCounts(result.omitted, omitted),
    };
  });
}

export const boundAction = (report: ActionReport): ActionReport =>
  largestThatFits(report, ({ lists, short, omitted }) => ({
    ...lists(report),
    message: short(report.message),
    omitted,
  }));
