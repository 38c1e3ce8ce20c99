import { join } from "node:path";
import { isWithin, relativeName } from "@understudy/base";
import type { Boundary } from "../backends/boundary.js";
import { cleanGitSettings } from "../project/git-settings.js";
import { sortSecrets } from "../project/secrets.js";
import { smallTextOf } from "../project/small-text.js";
import type { Survey } from "../project/survey.js";
import type { Job } from "./job.js";

/** All that is kept from one command. Paths are from the project's top, except in `cleanCopies`. */
export interface Concealment {
  hidden: string[];
  /** Secret files, each with the file that holds git's version of it. */
  replaced: Map<string, string>;
  cleanCopies: Boundary["cleanCopies"];
}

/** Also teaches the redactor the values in the secret files that the command can read. */
export async function planConcealment(job: Job, survey: Survey): Promise<Concealment> {
  const { spec, project, folders } = job;
  const { top } = project;
  const { hidden, visible, asCommitted } = await sortSecrets(project, spec.root, survey, job.findTracked);
  const repositories = survey.findings.flatMap(({ kind, path }) => (kind === "repository" ? join(top, path) : []));
  const settings = cleanGitSettings([...job.surroundings.gitFolders, ...repositories], spec.redactor);
  for (const path of visible.filter(project.isSecretFile)) job.maskValuesOf(smallTextOf(join(top, path)));
  for (const content of asCommitted.values()) job.maskValuesOf(String(content));
  return {
    hidden: isWithin(folders.state, top) ? [...hidden, relativeName(top, folders.state)] : hidden,
    replaced: new Map([...asCommitted].map(([path, content]) => [path, folders.fileWith(content)])),
    cleanCopies: settings.map(({ path, text }) => ({ path, copy: folders.fileWith(text) })),
  };
}
