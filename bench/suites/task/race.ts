import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "../../harness/model.js";
import { moduleMark, modulePath, reset, SUM } from "../../harness/repository.js";
import type { Stage } from "../../harness/stage.js";
import { medians, timed } from "../../harness/timing.js";
import type { Agent } from "./agent.js";

const ROUNDS = 21;
const READS = 20;

export interface Course {
  stage: Stage;
  root: string;
}

async function play({ stage }: Course, agent: Agent, turns: Turn[], prefix: string[] = []) {
  const task = stage.assign(turns);
  const ms = await timed(() => agent.perform(task, prefix));
  assert.equal(task.played, turns.length, "The agent skipped turns.");
  return { ...task, ms: ms - task.simulatorMs };
}

async function fiveSteps(course: Course, agent: Agent, prefix?: string[]) {
  const { grep, read, edit, test, finish } = agent.dialect;
  const played = await play(course, agent, [grep, read(SUM.path, /const sum/), edit, test, finish], prefix);
  assert.ok(readFileSync(join(course.root, SUM.path), "utf8").includes(SUM.fixed));
  await reset(course.root);
  return played;
}

/** One value for each agent, all sampled in every round. */
function compare<Name extends string>(
  agents: Record<Name, Agent>,
  rounds: number,
  sample: (agent: Agent) => Promise<number>,
) {
  return medians(rounds, async () => {
    const round: Record<string, number> = {};
    for (const name in agents) round[name] = await sample(agents[name]);
    return round as Record<Name, number>;
  });
}

export const taskTimes = <Name extends string>(course: Course, agents: Record<Name, Agent>) =>
  compare(agents, ROUNDS, async (agent) => (await fiveSteps(course, agent)).ms);

export const bytesSent = async (course: Course, agent: Agent) => (await fiveSteps(course, agent)).bytes;

/** From a reply leaving the simulator to the next request arriving, so neither start-up nor the simulator counts. */
export const readTurnTimes = <Name extends string>(course: Course, agents: Record<Name, Agent>) =>
  compare(agents, ROUNDS, async (agent) => {
    const { read, finish } = agent.dialect;
    const reads = Array.from({ length: READS }, (_, index) => read(modulePath(index), RegExp(moduleMark(index))));
    const { turnMs } = await play(course, agent, [...reads, finish]);
    return turnMs.reduce((sum, ms) => sum + ms) / READS;
  });

/** The peak resident set of the largest single process, children included, as GNU time reports it. */
export const peakMegabytes = <Name extends string>(course: Course, agents: Record<Name, Agent>) =>
  compare(agents, 3, async (agent) => {
    const report = join(course.stage.folder, "peak");
    await fiveSteps(course, agent, ["time", "--format=%M", `--output=${report}`]);
    return Number(readFileSync(report, "utf8")) / 1024;
  });
