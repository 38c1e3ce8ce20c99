import type { ActionReport, JobListing, JobResult, RunningJob, TryReport } from "@understudy/delegation";
import { describeProgress, dollars } from "../progress.js";
import { paint } from "./screen.js";

const MAX_LISTED = 50;

const statusColour = (status: string) =>
  status === "completed" ? "green" : ["failed", "disabled"].includes(status) ? "red" : "yellow";

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function section(title: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more (see --json)`] : [];
  const indented = [...lines.slice(0, MAX_LISTED), ...more].map((line) => `  ${line.replaceAll("\n", "\n    ")}`);
  return ["", paint("bold", title), ...indented];
}

export const plainSection = (title: string, lines: readonly string[] = [], style?: "yellow") =>
  section(
    title,
    lines.map((line) => paint(style, line)),
  );

export function renderDiff(diff: string): string[] {
  let inHunk = false;
  return diff
    .split(/\r?\n/)
    .slice(0, diff.endsWith("\n") ? -1 : undefined)
    .map((line) => {
      inHunk = line.startsWith("@@") || (inHunk && !line.startsWith("diff "));
      if (!inHunk) return paint("bold", line);
      return paint(({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)], line);
    });
}

function renderCheck({ argv, exit_code, exit_code_before, summary }: JobResult["verification"][number]): string {
  const before = exit_code_before === undefined ? "" : exit_code_before === 0 ? " (passed before)" : " (failed before)";
  const verdict = exit_code === 0 ? paint("green", "pass") : paint("red", "FAIL");
  return `${verdict} ${paint(undefined, `${argv.join(" ")}${before}\n${summary}`)}`;
}

function renderFiles(result: JobResult): string[] {
  const byCommand = new Set(result.changed_by_commands);
  const marked = (mark: string, paths: string[]) =>
    paths.map((path) => `${mark} ${path}${byCommand.has(path) ? " (by a command)" : ""}`);
  const { changed_files, created_files, deleted_files } = result;
  return plainSection("Files", [
    ...marked("M", changed_files),
    ...marked("A", created_files),
    ...marked("D", deleted_files),
  ]);
}

function nextCommands({ job_id, state, diff, metrics }: JobResult): string[] {
  if (metrics.files_changed === 0 || state === "discarded") return [];
  const verbs = state === "unapplied" ? ["apply", "discard"] : [state === "undone" ? "redo" : "undo"];
  return [...(diff ? [] : ["diff"]), ...verbs].map((verb) => paint("dim", `deepseek-repo-mcp ${verb} ${job_id}`));
}

export function renderJob(job: JobResult | RunningJob): string[] {
  const title = paint(["bold", statusColour(job.status)], job.status);
  if (job.status === "running") return [`${title} ${paint(undefined, describeProgress(job.progress))}`];
  const heading =
    title + paint(undefined, `${job.state ? ` (${job.state})` : ""}${job.reason ? `: ${job.reason}` : ""}`);
  if (!job.job_id) return [heading];
  const { turns, tool_calls, duration_seconds, cost_usd } = job.metrics;
  const figures = [counted(turns, "turn"), counted(tool_calls, "call"), `${duration_seconds} s`, dollars(cost_usd)];
  return [
    heading,
    "",
    paint(undefined, job.summary),
    ...Object.entries(job.analysis ?? {}).flatMap(([field, notes]) => plainSection(field.replace("_", " "), notes)),
    ...plainSection(
      "Cited lines",
      job.cited_lines?.map(({ at, text }) => `${at}\n${text}`),
    ),
    ...renderFiles(job),
    ...section("Checks", job.verification.map(renderCheck)),
    ...plainSection("Tries", job.attempts),
    ...plainSection("Review", job.review ? [job.review] : []),
    ...plainSection("Warnings", job.warnings, "yellow"),
    ...plainSection("Cannot be undone", job.not_undoable, "yellow"),
    ...plainSection("Unresolved", job.unresolved),
    ...plainSection("Assumptions", job.assumptions),
    ...[job.diff, job.diff_samples].flatMap((diff) => (diff ? ["", ...renderDiff(diff)] : [])),
    "",
    paint("dim", [job.job_id, job.model, ...figures, `confinement ${job.confinement}`].join(" · ")),
    ...nextCommands(job),
  ];
}

export function renderJobs(jobs: readonly JobListing[]): string[] {
  if (jobs.length === 0) return ["No jobs in this workspace."];
  return jobs.map(({ job_id, status, state, mode, objective, created_at }) => {
    const when = new Date(created_at).toLocaleString("sv").slice(0, 16);
    const task = `${state ? `(${state}) ` : ""}${objective.replace(/\s+/g, " ")}`;
    return [job_id, when, paint(statusColour(status), status.padEnd(15)), mode.padEnd(9), paint(undefined, task)].join(
      "  ",
    );
  });
}

export function renderAction(report: ActionReport): string[] {
  return [
    paint(undefined, report.message),
    ...plainSection("Restored", report.restored),
    ...plainSection("Applied", report.applied),
    ...plainSection("Conflicts, left as they are", report.conflicts, "yellow"),
    ...plainSection("Skipped", report.skipped, "yellow"),
    ...plainSection("Cannot be undone", report.not_undoable, "yellow"),
  ];
}

export function renderTry({
  exit_code,
  stopped,
  output,
  denials,
  wrote,
  doubt,
  confinement,
  layer,
}: TryReport): string[] {
  const ending = stopped === "timeout" ? "timed out" : (stopped ?? `exit ${exit_code}`);
  const denied = denials.map(
    ({ kind, subject, setting }) => `${kind}: ${subject}${setting ? ` (${setting} allows it)` : ""}`,
  );
  const unexplained = exit_code !== 0 && !stopped && denials.length === 0;
  return [
    ...(output.trim() ? [paint(undefined, output.trimEnd())] : []),
    ...plainSection("Denied or hidden", denied, "yellow"),
    ...plainSection("Doubtful", doubt ? [doubt] : [], "yellow"),
    ...plainSection("Changed on the layer only", wrote),
    "",
    [paint(exit_code === 0 ? "green" : "red", ending), `confinement ${confinement}`, `layer ${layer ?? "none"}`].join(
      " · ",
    ),
    ...(unexplained ? ["Nothing in its output points to the sandbox."] : []),
  ];
}
