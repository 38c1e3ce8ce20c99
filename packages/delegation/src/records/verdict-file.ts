import { abbreviate, ifReachable, readJson, replaceFile } from "@understudy/base";
import { FINDING_CODES, type ReportedRun } from "@understudy/verdict";
import * as z from "zod";
import type { JobRecord } from "./record.js";

const MAX_DETAIL_CHARS = 300;

const texts = z.array(z.string());

const findingSchema = z.object({
  code: z.enum(FINDING_CODES),
  severity: z.enum(["reason", "warning"]),
  message: z.string(),
  paths: texts,
  from: z.string().optional(),
});

const runSchema = z.object({
  exitCode: z.number().nullable(),
  report: z.object({
    runners: texts,
    counts: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).optional(),
    failures: z.array(z.object({ name: z.string(), detail: z.string(), unloaded: z.boolean().optional() })),
    diagnostics: z.array(
      z.object({ path: z.string(), line: z.number(), rule: z.string(), message: z.string(), isLint: z.boolean() }),
    ),
    started: texts,
    tail: texts,
  }),
});

/** What a writing job hands to its follow-ups, as `verdict.json`. Records of format 1 have none. */
const handoverSchema = z.object({
  /** Each check on the tree as this job found it. */
  baseline: z.array(z.object({ command: z.string(), run: runSchema })),
  /** The findings that outlive the job, and the checks that must run to cure them. Absent if it was not judged. */
  open: z.object({ findings: z.array(findingSchema), commands: texts }).optional(),
});

export type Handover = z.output<typeof handoverSchema>;

export const storedRun = ({ exitCode, report }: ReportedRun): ReportedRun => ({
  exitCode,
  report: {
    ...report,
    failures: report.failures.map((failure) => ({ ...failure, detail: abbreviate(failure.detail, MAX_DETAIL_CHARS) })),
  },
});

export const readHandover = (record: JobRecord) => readJson(record.path("verdict.json"), handoverSchema);

/** Without it a follow-up judges the job's changes afresh, so a full disk loses no work. */
export function saveHandover(record: JobRecord, handover: Handover): void {
  ifReachable(() => replaceFile(record.path("verdict.json"), JSON.stringify(handover)));
}
