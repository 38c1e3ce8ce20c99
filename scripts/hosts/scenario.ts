import assert from "node:assert/strict";
import { ANSWER, FETCH, REQUEST } from "./fixture.js";

export interface Call {
  tool: string;
  /** Without it, the model looks the tool up, since both hosts hide MCP tools until then. */
  input?: object;
}

/** What the mock model does. It yields each call, or nothing to end its turn, and gets back what the host showed it next. */
export type Scenario = Generator<Call | undefined, void, string>;

/** Outlasts the wait that an unknown host gets, so one call collects it only if the server recognised the host. */
export const SLOW_STEP = {
  delayMs: 56_000,
  calls: [{ name: "Finish", arguments: { status: "completed", summary: "total() adds up the basket." } }],
};

/** A host may put lines of its own before or after the JSON. */
function parseResult(shown: string) {
  const json = /\{.*\}/.exec(shown);
  assert.ok(json, `The model was shown no result, but: ${shown}`);
  return JSON.parse(json[0]);
}

/** A host does not hold the model's first turns back until its servers have started. */
function* lookUp(tool: string): Scenario {
  for (let tries = 0; tries < 50; tries += 1) if ((yield { tool }).includes(`${tool}"`)) return;
  assert.fail(`The host's tool search never found ${tool}.`);
}

export function* useBothServers(): Scenario {
  yield* lookUp("delegate_to_deepseek");
  const fixed = parseResult(yield { tool: "delegate_to_deepseek", input: REQUEST });
  assert.equal(fixed.status, "completed", JSON.stringify(fixed));
  assert.deepEqual(fixed.changed_files, ["src/total.js", "test/total.test.js"]);
  assert.equal(fixed.verification[0].exit_code, 0);
  assert.match(fixed.confinement, /^(bubblewrap|landlock|seatbelt)$/);

  yield* lookUp("deepseek_job");
  const question = { objective: "Explain total().", wait_seconds: 0 };
  const started = parseResult(yield { tool: "delegate_to_deepseek", input: question });
  assert.equal(started.status, "running");
  const [tool] = started.next.split(" ");
  const collected = parseResult(yield { tool, input: parseResult(started.next) });
  assert.equal(collected.status, "completed", "One wait should have been enough for this host.");
  assert.equal(collected.job_id, started.job_id);

  yield* lookUp("fetch");
  const fetched = parseResult(yield { tool: "fetch", input: FETCH });
  assert.ok(fetched.passages[0].text.includes(ANSWER));
}

/** The slow job comes back as a task. The model works on, ends its turn, and is woken with the result. */
export function* workDuringTask(): Scenario {
  yield* lookUp("delegate_to_deepseek");
  const first = yield { tool: "delegate_to_deepseek", input: REQUEST };
  // On a busy machine, even this job lasts long enough to become a task.
  const fixed = first.includes("server-side task") ? yield undefined : first;
  assert.equal(parseResult(fixed).status, "completed");
  const notice = yield { tool: "delegate_to_deepseek", input: { objective: "Explain total()." } };
  assert.doesNotMatch(notice, /adds up the basket/, "The call blocked until the job's end.");
  yield* lookUp("deepseek_job");
  assert.equal(parseResult(yield { tool: "deepseek_job", input: {} }).jobs[0].status, "running");
  assert.match(yield undefined, /total\(\) adds up the basket/);
}
