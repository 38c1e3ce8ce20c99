import { judgeJob, readReport } from "../src/index.js";

/** A run as TAP would report it. */
export function tap({ pass = 2, fail = [], exitCode = fail.length > 0 ? 1 : 0 } = {}) {
  const passing = Array.from({ length: pass }, (_, at) => `ok ${at + 1} - passes ${at}`);
  const output = [
    "TAP version 13",
    ...passing,
    ...fail.map((name, at) => `not ok ${pass + at + 1} - ${name}`),
    "",
  ].join("\n");
  return { exitCode, report: readReport({ output }) };
}

export const printed = (exitCode, output = "") => ({ exitCode, report: readReport({ output }) });

const bytes = (content) => (content === undefined ? undefined : Buffer.from(content));

/**
 * Judges `changes` to `project`, in which undefined deletes a file. `originalTests` and `oldSource` are how the check
 * ends in the two experiments. `experiments` lists the files that each one replaced.
 */
export async function judge(project, changes, given = {}) {
  const {
    command = "npm test",
    before = tap(),
    after = tap(),
    originalTests = tap(),
    oldSource = tap({ fail: ["new"] }),
  } = given;
  const { summary = "Done.", unresolved = [], status = "completed" } = given;
  const final = Object.fromEntries(Object.entries({ ...project, ...changes }).filter(([, text]) => text !== undefined));
  const paths = Object.keys(final);
  const experiments = [];
  const verdict = await judgeJob({
    mode: "write",
    request: "Make the sum come out right.",
    mayChangeTests: false,
    allowOldFailures: false,
    files: Object.keys(changes).map((path) => ({ path, before: bytes(project[path]), after: bytes(changes[path]) })),
    checks: [{ command, before, after }],
    tree: {
      list: async () => paths,
      has: async (path) => paths.some((other) => other === path || other.startsWith(`${path}/`)),
      read: async (path) => final[path]?.toString(),
      filesContaining: async (text) => paths.filter((path) => final[path].includes(text)),
    },
    async runExperiment({ name, files, places }) {
      const texts = Object.fromEntries(
        [...files].map(([path, content]) => [path, content && Buffer.from(content).toString()]),
      );
      experiments.push(texts);
      return places.map(() => (name === "old source" ? oldSource : originalTests));
    },
    claim: { status, summary, unresolved, notes: [] },
    commands: [],
    earlierCommands: [],
    hasLooked: true,
    shown: Object.values(project).join("\n"),
    earlierPaths: [],
    ...given,
  });
  const found = verdict.findings.map(({ severity, code }) => `${severity} ${code}`);
  return { ...verdict, found, experiments, text: verdict.findings.map(({ message }) => message).join("\n") };
}

/** Helpers that describe changes to one project. */
export function editorOf(project) {
  return {
    edit(path, ...pairs) {
      let text = project[path];
      for (let at = 0; at < pairs.length; at += 2) {
        if (!text.includes(pairs[at])) throw new Error(`${path} lacks ${pairs[at]}`);
        text = text.replaceAll(pairs[at], pairs[at + 1]);
      }
      return { [path]: text };
    },
    append: (path, text) => ({ [path]: project[path] + text }),
    move: (from, to) => ({ [from]: undefined, [to]: project[from] }),
  };
}
