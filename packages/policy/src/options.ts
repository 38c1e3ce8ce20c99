import * as z from "zod";
import { globProblem } from "./glob-limits.js";

const globList = z
  .array(
    z.string().superRefine((glob, context) => {
      const problem = /^([/\\~!]|[a-z]:[/\\])/i.test(glob)
        ? "must be relative to the workspace root, and cannot start with !"
        : globProblem(glob);
      if (problem) context.addIssue({ code: "custom", message: `The pattern ${problem}` });
    }),
  )
  .max(200);

const programList = z.array(z.string().min(1).max(255)).max(200);

export const pathOptionsSchema = z.strictObject({
  allow_secret_paths: z
    .boolean()
    .default(false)
    .describe("Turn off the built-in list of secret files. Version-control internals stay closed."),
  secret_path_exceptions: globList
    .default([])
    .describe("Paths or globs that are not secret, such as `test/fixtures/*.pem`. A bare name matches at any depth."),
  extra_secret_paths: globList
    .default([])
    .describe("More paths or globs to treat as secret. A bare name matches at any depth."),
});

export const commandRulesSchema = z.strictObject({
  extra_allowed_executables: programList
    .default([])
    .describe(
      "More programs that may run, by name or workspace path. Installers, network clients and the like stay refused.",
    ),
  extra_denied_executables: programList.default([]).describe("Programs that may not run, even through a wrapper."),
  strict: z
    .boolean()
    .default(false)
    .describe(
      "Allow only one test, build, lint or git command at a time: no shell, file utilities or inline code. Always so without confinement.",
    ),
  allow_unsafe_shell: z
    .boolean()
    .default(false)
    .describe("Under the strict rules, run a string that uses shell syntax in `sh`, with little of it judged."),
});

export type PathOptions = z.output<typeof pathOptionsSchema>;
export type CommandRules = z.output<typeof commandRulesSchema>;
