import { delimiter, dirname, join } from "node:path";
import { duration, type Figure, ratio } from "../harness/figure.js";
import { installedMegabytes } from "../harness/installed-size.js";
import { repositoryOf, SMALL } from "../harness/repository.js";
import { withStage } from "../harness/stage.js";
import type { Run } from "./index.js";
import { ourAgents } from "./task/ours.js";
import { PEERS, peerAgents, peersNode } from "./task/peers.js";
import { bytesSent, type Course, peakMegabytes, readTurnTimes, taskTimes } from "./task/race.js";

const WAYS = [
  ["warm", "Five steps on a running server", 0.4],
  ["warmVerified", "The same with `verification`", undefined],
  ["cold", "Five steps from a cold start, spawn to exit", 1],
  ["coldVerified", "The same with `verification`", undefined],
  ["commandLine", "Five steps through `deepseek-repo-mcp run`", 1],
] as const;

async function measureAlone(course: Course): Promise<Figure[]> {
  const ours = await ourAgents(course.stage, course.root, process.execPath, {});
  const ms = await taskTimes(course, ours);
  const read = await readTurnTimes(course, { warm: ours.warm, cold: ours.cold });
  return [
    ...WAYS.map(([way, name]) => duration(name, ms[way])),
    duration("Overhead per read turn, new server", read.cold),
    duration("Overhead per read turn, running server", read.warm),
    { name: "Sent to the model for the five steps", value: await bytesSent(course, ours.warm), unit: "bytes" },
  ];
}

/** Our server, pi and everyone's test command all run on the Node that was installed for pi. */
async function measureBesidePeers(course: Course, modules: string): Promise<Figure[]> {
  const node = peersNode(modules);
  const env = { PATH: dirname(node) + delimiter + process.env.PATH };
  const ours = await ourAgents(course.stage, course.root, node, env);
  const peers = await peerAgents(course.stage, course.root, modules, env);
  const ms = await taskTimes(course, { ...ours, ...peers });
  const read = await readTurnTimes(course, { warm: ours.warm, cold: ours.cold, ...peers });
  const peak = await peakMegabytes(course, { cold: ours.cold, ...peers });
  const bytes = {
    ours: await bytesSent(course, ours.warm),
    pi: await bytesSent(course, peers.pi),
    Reasonix: await bytesSent(course, peers.Reasonix),
  };
  const fastest = ms.pi < ms.Reasonix ? "pi" : "Reasonix";
  const pi = (value: number, unit?: string) => ({ name: "pi", value, unit });
  return [
    ...WAYS.map(([way, name, atMost]) => ratio(name, ms[way], { name: fastest, value: ms[fastest] }, atMost)),
    ratio("Overhead per read turn, new server", read.cold, pi(read.pi), 0.5),
    ratio("Overhead per read turn, running server", read.warm, pi(read.pi), 0.5),
    { name: "Sent to the model for the five steps", value: bytes.ours, unit: "bytes", atMost: bytes.pi - 1 },
    ratio("Peak resident memory of the largest process", peak.cold, pi(peak.pi, "MB"), 0.65),
    ...(["pi", "Reasonix"] as const).flatMap((peer) => [
      duration(`${peer} ${PEERS[peer].version}: five steps`, ms[peer]),
      duration(`${peer}: overhead per read turn`, read[peer]),
      { name: `${peer}: sent to the model`, value: bytes[peer], unit: "bytes" },
      { name: `${peer}: peak memory`, value: peak[peer], unit: "MB" },
      { name: `${peer}: installed size`, value: installedMegabytes(join(modules, PEERS[peer].name)), unit: "MB" },
    ]),
  ];
}

/** Grep, read, edit, run the test and finish, in a repository of 25 files. */
export async function measureTask({ folder, peers }: Run): Promise<Figure[]> {
  const root = await repositoryOf(folder, SMALL);
  return withStage(folder, (stage) =>
    peers ? measureBesidePeers({ stage, root }, peers) : measureAlone({ stage, root }),
  );
}
