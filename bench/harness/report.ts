import { availableParallelism, cpus, loadavg, machine, release, totalmem, type } from "node:os";
import type { SuiteName } from "../suites/index.js";
import { type Figure, rounded } from "./figure.js";

type Row = Figure & { met?: boolean };
export type SuiteReport = { suite: SuiteName; figures: Row[]; error?: string };

export const describeMachine = () => ({
  processor: cpus()[0]?.model,
  cores: availableParallelism(),
  memory_gb: Math.round(totalmem() / 2 ** 30),
  system: `${type()} ${release()} ${machine()}`,
  node: process.version,
  load_average: loadavg()[0] ?? 0,
});

export function renderHeading(host: ReturnType<typeof describeMachine>): string {
  return [
    `${host.processor}, ${host.cores} cores, ${host.memory_gb} GB; ${host.system}; Node ${host.node}.`,
    `Load average at the start: ${rounded(host.load_average)}.`,
    "The web and, without --live, the model are simulated on loopback. Times are medians of interleaved runs, with confinement on.",
  ].join("\n");
}

function renderRow({ name, value, unit, atMost, atLeast, met, detail = "" }: Row): string {
  const target = atMost !== undefined ? `≤ ${rounded(atMost)}` : atLeast !== undefined ? `≥ ${rounded(atLeast)}` : "";
  const verdict = met === undefined ? "" : met ? "yes" : "**no**";
  const cells = [name, `${rounded(value)} ${unit}`, target, verdict, detail];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`;
}

export function renderSuite({ suite, figures, error }: SuiteReport): string {
  const table = ["| Measure | Figure | Target | Met | Detail |", "|---|--:|--:|---|---|", ...figures.map(renderRow)];
  return ["", `## ${suite}`, "", ...(error === undefined ? table : ["Failed:", "```", error, "```"])].join("\n");
}
