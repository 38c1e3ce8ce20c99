import { createHash } from "node:crypto";
import { parseJson } from "@understudy/base";
import type { PreparedCall } from "../calls/toolbox.js";
import type { Message } from "../model.js";

const REMIND_AT = 3;
/** With the turn that is being repeated and the closing turn, that makes eight. */
const CLOSE_AT = 6;
/** Two runs of one failing test differ in these alone. */
const TIMINGS = /\b\d+(?:\.\d+)? ?(?:ms|s|seconds)\b|\b\d\d:\d\d:\d\d(?:\.\d+)?|duration_ms:? [\d.]+/g;

function fingerprint({ call, kind }: PreparedCall, result: string): string {
  const fields = Object.entries(parseJson(call.arguments) ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const outcome = kind === "read" ? result : result.replace(TIMINGS, "");
  return createHash("sha256").update(call.name).update(JSON.stringify(fields)).update(outcome).digest("base64");
}

/** Counts the turns in a row that brought no new call and no new result, so cycles of any length count too. */
export class RepeatGuard {
  #streak = 0;
  readonly #seen = new Map<string, { result: Message; excused: boolean }>();
  readonly #flaws = new Set<string>();

  get needsReminder(): boolean {
    return this.#streak === REMIND_AT;
  }

  get stuck(): boolean {
    return this.#streak >= CLOSE_AT;
  }

  noteCalls(calls: readonly { prepared: PreparedCall; result: Message }[], history: readonly Message[]): void {
    let progress = false;
    for (const { prepared, result } of calls) {
      const key = fingerprint(prepared, result.text);
      const earlier = this.#seen.get(key);
      // Fetching again, once, what compaction took away is ordinary work.
      const refetched = earlier !== undefined && !earlier.excused && !history.includes(earlier.result);
      progress ||= earlier === undefined || refetched;
      this.#seen.set(key, { result, excused: refetched || earlier?.excused === true });
    }
    this.#streak = progress ? 0 : this.#streak + 1;
  }

  /** A turn that held neither a call nor an answer. */
  noteFlaw(flaw: string): void {
    if (this.#flaws.has(flaw)) this.#streak++;
    this.#flaws.add(flaw);
  }
}
