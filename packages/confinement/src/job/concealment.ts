import { join } from "node:path";
import { isWithin, relativeName } from "@understudy/base";
import type { Boundary } from "../backends/boundary.js";
import { cleanGitSettings } from "../project/git-settings.js";
import { smallTextOf, valuesToMask } from "../project/secret-values.js";
import { sortSecrets } from "../project/secrets.js";
import type { Survey } from "../project/survey.js";
import type { Job } from "./job.js";

/** All that is kept from one command. Paths are from the project's top, except in `cleanCopies`. */
export interface Concealment {
  hidden: string[];
  /** Secret files, each with the file that holds git's version of it. */
  replaced: Map<string, string>;
  cleanCopies: Boundary["cleanCopies"];
  /** To be masked in its output. */
  values: string[];
}

export async function planConcealment(job: Job, survey: Survey): Promise<Concealment> {
  const { spec, project, folders } = job;
  const { top } = project;
  const { hidden, visible, asCommitted } = await sortSecrets(project, spec.root, survey, job.findTracked);
  const repositories = survey.findings.flatMap(({ kind, path }) => (kind === "repository" ? join(top, path) : []));
  const settings = cleanGitSettings([...job.surroundings.gitFolders, ...repositories], spec.redactor);
  return {
    hidden: isWithin(folders.state, top) ? [...hidden, relativeName(top, folders.state)] : hidden,
    replaced: new Map([...asCommitted].map(([path, content]) => [path, folders.fileWith(content)])),
    cleanCopies: settings.map(({ path, text }) => ({ path, copy: folders.fileWith(text) })),
    values: valuesToMask([
      ...visible.filter(project.isSecret).map((path) => smallTextOf(join(top, path))),
      ...[...asCommitted.values()].map(String),
    ]),
  };
}
