import type { CallToolResult, ServerContext, ServerExtension } from "@modelcontextprotocol/server";
import {
  declaresTasksExtension,
  InMemoryTaskStore,
  type TaskHandle,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import type { CallContext } from "./tool.js";

/** A call that ends sooner is answered directly, since a task costs the host's model a further turn. */
const DIRECT_ANSWER_MS = 5000;
const POLL_INTERVAL_MS = 1000;
/** Counted from a task's start, and longer than any job may run. */
const RETENTION_MS = 48 * 3_600_000;

type Work = (context: CallContext) => Promise<CallToolResult>;

export interface Tasks {
  extension: ServerExtension;
  /** Runs a call, and turns it into a task if it lasts and this request offers to take one. */
  run(work: Work, call: CallContext, request: ServerContext): Promise<CallToolResult>;
}

export function createTasks(): Tasks {
  const store = new InMemoryTaskStore();
  const extension = new TasksExtension(store, { defaultPollIntervalMs: POLL_INTERVAL_MS, defaultTtlMs: RETENTION_MS });

  async function run(work: Work, call: CallContext, request: ServerContext): Promise<CallToolResult> {
    if (!declaresTasksExtension(request)) return work(call);
    // The request's own signal ends with the request, which the task outlives.
    const stopping = new AbortController();
    const stop = () => stopping.abort();
    if (call.signal.aborted) stop();
    call.signal.addEventListener("abort", stop);
    let task: TaskHandle | undefined;
    let latest = "";
    const result = work({
      client: call.client,
      signal: stopping.signal,
      task: { isCancelled: () => task?.signal.aborted === true },
      progress(message) {
        latest = message;
        if (task) task.status(message).catch(() => {});
        else call.progress(message);
      },
    });

    let timer: NodeJS.Timeout | undefined;
    const lasting = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), DIRECT_ANSWER_MS);
    });
    const direct = await Promise.race([result, lasting]).finally(() => clearTimeout(timer));
    call.signal.removeEventListener("abort", stop);
    if (direct) return direct;

    const created = await extension.create(request);
    task = store.handle(created.taskId);
    task.signal.addEventListener("abort", stop);
    await task.status(latest);
    // A task that was cancelled takes no result.
    result.then(task.complete).catch(() => {});
    return { ...created, statusMessage: latest };
  }

  return { extension, run };
}
