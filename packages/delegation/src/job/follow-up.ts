import type { Message } from "@understudy/agent-loop";
import { abbreviate, failure, type Outcome } from "@understudy/base";
import { readChanges } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import { readEvents } from "../records/event-log.js";
import { earlierJobs, lastUnapplied } from "../records/lineage.js";
import type { JobRecord } from "../records/record.js";
import type { Contract } from "../schema/contract.js";
import type { JobEvent } from "../schema/events.js";
import { maskMessage } from "./loop-events.js";

const MAX_RECALLED_OBJECTIVES = 5;
const MAX_OBJECTIVE_CHARS = 2000;

/** What a follow-up takes over from the jobs before it. */
export interface Earlier {
  record: JobRecord;
  /** Gives the fields that the follow-up leaves out. */
  contract: Contract;
  /** The newest job of the chain whose changes wait for `apply`. */
  unapplied: JobRecord | undefined;
  history: Message[];
  seen: Record<string, string>;
  /** When the conversation broke off. */
  endedMs: number;
  /** Those that the worker never got, or that compaction may drop, oldest first. */
  objectives: string[];
}

type Conversation = Pick<Earlier, "history" | "seen">;

/** Of several attempts, the chosen one's conversation, or else the last. */
function conversationIn(events: readonly JobEvent[]): Conversation {
  const attempts: Conversation[] = [];
  let talk: Conversation = { history: [], seen: {} };
  for (const event of events) {
    if (event.type === "attempt") {
      talk = { history: [], seen: {} };
      attempts.push(talk);
    }
    if (event.type === "attempt_chosen") talk = attempts[event.number - 1] ?? talk;
    if (event.type === "compacted") talk.history = [...event.messages];
    if (event.type === "messages") talk.history.push(...event.messages);
    if (event.type === "seen") Object.assign(talk.seen, event.files);
  }
  return talk;
}

/** The objectives to repeat. Compaction keeps only the first task and the latest, which may say just "go on". */
function objectivesOf(lineage: readonly JobRecord[], [firstTask]: readonly Message[]): string[] {
  return lineage
    .slice(0, MAX_RECALLED_OBJECTIVES)
    .map(({ head }) => head.contract.objective)
    .filter((objective) => !firstTask?.text.includes(`Objective: ${objective}\n`))
    .map((objective) => abbreviate(objective, MAX_OBJECTIVE_CHARS))
    .reverse();
}

/** `record` is that of a job which has ended. */
export function loadEarlier(
  record: JobRecord,
  stateDir: string,
  mask: (text: string) => string,
): Outcome<{ earlier: Earlier }> {
  const lineage = [record, ...earlierJobs(record, stateDir)];
  let talk = { ...conversationIn([]), endedMs: 0 };
  // A follow-up that ended before its first message, as in the queue, left the conversation with the job before it.
  for (const job of lineage) {
    const { events, damaged } = readEvents(job);
    if (damaged) return failure("JOB_DAMAGED", `The conversation of the job ${job.id} is damaged. Start a new job.`);
    talk = { ...conversationIn(events), endedMs: job.lastActiveMs() };
    if (talk.history.length > 0) break;
  }
  const history = talk.history.map((message) => maskMessage(message, mask));
  const unapplied = lastUnapplied(record, stateDir);
  const { contract: settled, held_back } = record.head;
  const contract: Contract = held_back && !unapplied ? { ...settled, isolation: "none" } : settled;
  const objectives = objectivesOf(lineage, history);
  return { ok: true, earlier: { ...talk, record, contract, unapplied, history, objectives } };
}

/** What the job's worker wrote and the tree never got: a discarded job's changes, or a killed attempt's. */
async function unlandedPaths(record: JobRecord): Promise<string[]> {
  const result = record.readResult();
  if (result?.state === "discarded") return [...result.changed_files, ...result.created_files, ...result.deleted_files];
  const numbers = Array.from({ length: record.head.contract.attempts }, (_, index) => index + 1);
  const attempts = await Promise.all(numbers.map((number) => readChanges(record.attemptFolder(number))));
  return attempts.flatMap((attempt) => (attempt.ok ? attempt.standing : []));
}

/** Files that the worker knows in another form, then any other that was touched after its job ended. */
export async function changedSince({ record, seen, endedMs }: Earlier, workspace: Workspace): Promise<string[]> {
  const touched = await workspace.touchedSince(endedMs);
  const others = touched.ok ? touched.files.filter((path) => !Object.hasOwn(seen, path)) : [];
  return [...new Set([...(await workspace.staleReads()), ...(await unlandedPaths(record)), ...others])];
}
